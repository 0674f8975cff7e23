//! Finds the kernels in a submission that the probe has dumped.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

// The high half of a command's first word.
const BATCH_END: u32 = 0x0500;
const BATCH_START: u32 = 0x1880;
const STATE_BASE_ADDRESS: u32 = 0x6101;
const DESCRIPTOR_LOAD: u32 = 0x7002;
const MEDIA_OBJECT: u32 = 0x7100;
const MEDIA_OBJECT_WALKER: u32 = 0x7103;
const GPGPU_WALKER: u32 = 0x7105;
const COMPUTE_WALKER: u32 = 0x7208;

/// The code of each kernel that the submission in `folder` launches, from where its threads start.
pub fn kernels(folder: &Path) -> Vec<Vec<u8>> {
    let submission = Submission::read(folder);
    let mut dynamic_base = 0;
    let mut instruction_base = 0;
    let mut descriptors = 0;
    let mut kernels = Vec::new();
    for words in submission.commands(submission.start) {
        // An interface descriptor starts with its kernel's offset.
        let offset = match words[0] >> 16 {
            STATE_BASE_ADDRESS => {
                dynamic_base = address(&words[6..]) & !0xfff;
                instruction_base = address(&words[10..]) & !0xfff;
                continue;
            }
            DESCRIPTOR_LOAD => {
                descriptors = dynamic_base + u64::from(words[3]);
                continue;
            }
            MEDIA_OBJECT | MEDIA_OBJECT_WALKER | GPGPU_WALKER => {
                submission.words(descriptors + 32 * u64::from(words[1] & 63), 1)[0]
            }
            // This one holds its descriptor.
            COMPUTE_WALKER => words[words.len() - 21],
            _ => continue,
        };
        kernels.push(submission.code(instruction_base + u64::from(offset & !63)));
    }
    kernels
}

fn address(words: &[u32]) -> u64 {
    u64::from(words[0]) | u64::from(words[1] & 0xffff) << 32
}

/// The words in the command that starts with `head`.
fn command_length(head: u32) -> usize {
    const PIPELINE_SELECT: u32 = 0x69;
    let is_memory_interface = head >> 29 == 0;
    if head >> 23 < 0x10 || head >> 24 == PIPELINE_SELECT {
        1
    } else if is_memory_interface {
        (head & 0x3f) as usize + 2
    } else {
        (head & 0xff) as usize + 2
    }
}

struct Submission {
    start: u64,
    buffers: BTreeMap<u64, PathBuf>,
}

impl Submission {
    fn read(folder: &Path) -> Self {
        let mut submission = Self { start: 0, buffers: BTreeMap::new() };
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let address = path.file_stem().unwrap().to_str().unwrap().parse().unwrap();
            if path.extension().unwrap() == "start" {
                submission.start = address;
            } else {
                submission.buffers.insert(address, path);
            }
        }
        submission
    }

    /// Up to `size` bytes: fewer if the buffer ends first.
    fn bytes(&self, address: u64, size: usize) -> Vec<u8> {
        let (base, path) = self.buffers.range(..=address).next_back().unwrap();
        let mut file = File::open(path).unwrap();
        file.seek(SeekFrom::Start(address - base)).unwrap();
        let mut bytes = Vec::new();
        file.take(size as u64).read_to_end(&mut bytes).unwrap();
        bytes
    }

    fn words(&self, address: u64, count: usize) -> Vec<u32> {
        let bytes = self.bytes(address, 4 * count);
        bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
    }

    /// Nothing states a kernel's length, so it is taken to end at 256 zero bytes.
    fn code(&self, address: u64) -> Vec<u8> {
        let mut code = self.bytes(address, 1 << 20);
        let end = memchr::memmem::find(&code, &[0; 256]).unwrap_or(code.len());
        code.truncate(end.next_multiple_of(16));
        code
    }

    /// The commands of the batch at `at`, and of those that it calls or jumps to.
    fn commands(&self, mut at: u64) -> Vec<Vec<u32>> {
        const IS_CALL: u32 = 1 << 22;
        let mut commands = Vec::new();
        loop {
            let head = self.words(at, 1)[0];
            let words = self.words(at, command_length(head));
            at += 4 * words.len() as u64;
            match head >> 16 & 0xff80 {
                BATCH_END => return commands,
                BATCH_START if head & IS_CALL == 0 => at = address(&words[1..]),
                BATCH_START => commands.extend(self.commands(address(&words[1..]))),
                _ => commands.push(words),
            }
        }
    }
}
