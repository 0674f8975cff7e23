//! Asks the `git` program. A revision is only ever passed after `--end-of-options`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::text::printable_path;
use crate::{Error, Result, printable};

pub(super) struct Repository {
    /// The top of the work tree.
    pub root: PathBuf,
    /// The folder that paths count from, below that.
    prefix: PathBuf,
}

/// What a revision has at a path.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Item {
    pub id: String,
    pub kind: ItemKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ItemKind {
    File,
    Link,
    Submodule,
}

pub(super) type Tree = BTreeMap<PathBuf, Item>;

impl Repository {
    pub fn around(folder: &Path) -> Result<Self> {
        let folder = folder.canonicalize().map_err(Error::io)?;
        let up = run(&folder, ["rev-parse", "--is-inside-work-tree", "--show-cdup"])?;
        let up = String::from_utf8_lossy(&up);
        let Some(up) = up.strip_prefix("true") else {
            return Err(Error::not_found("this is no git work tree"));
        };
        let root = folder.join(up.trim()).canonicalize().map_err(Error::io)?;
        let prefix = folder.strip_prefix(&root).unwrap_or(Path::new("")).to_owned();
        Ok(Self { root, prefix })
    }

    /// The path from the top of the work tree.
    pub fn locate(&self, path: &Path) -> Result<PathBuf> {
        let whole = normalised(&self.root.join(&self.prefix).join(path)).unwrap_or_default();
        let real = path.canonicalize().ok().filter(|_| path.is_absolute());
        let below = [Some(whole), real].into_iter().flatten();
        let mut below = below.filter_map(|it| Some(it.strip_prefix(&self.root).ok()?.to_owned()));
        below.next().ok_or_else(|| {
            Error::not_found(format!("{} is outside the work tree", printable_path(path)))
        })
    }

    fn line<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Result<String> {
        Ok(String::from_utf8_lossy(&run(&self.root, arguments)?).trim().to_owned())
    }

    /// The id of the commit that `revision` names.
    pub fn commit(&self, revision: &str) -> Result<String> {
        let verify = ["rev-parse", "--verify", "--quiet", "--end-of-options"];
        // In two steps, since `:/words` would take the suffix for more words.
        let id = self.line(verify.into_iter().chain([revision])).ok().filter(|it| is_id(it));
        let id = id.and_then(|id| self.line(verify.into_iter().chain([&*(id + "^{commit}")])).ok());
        id.ok_or_else(|| Error::not_found(format!("git knows no commit `{}`", printable(revision))))
    }

    /// The commits before and after one commit, `A..B` or `A...B`. A first commit has none before it.
    pub fn ends(&self, revision: &str) -> Result<[Option<String>; 2]> {
        let range = revision.split_once("..").filter(|_| !revision.starts_with(":/"));
        let Some((from, to)) = range else {
            let commit = self.commit(revision)?;
            return Ok([self.parent(&commit)?, Some(commit)]);
        };
        let since_fork = to.strip_prefix('.');
        let [from, to] = [from, since_fork.unwrap_or(to)]
            .map(|end| self.commit(if end.is_empty() { "HEAD" } else { end }));
        let mut from = from?;
        let to = to?;
        if since_fork.is_some() {
            let fork = self.line(["merge-base", &from, &to]);
            from = fork.map_err(|_| Error::not_found("the two commits share no history here"))?;
        }
        Ok([Some(from), Some(to)])
    }

    /// The commit itself is read, because git hides the parents that a shallow clone lacks.
    fn parent(&self, commit: &str) -> Result<Option<String>> {
        let text = self.line(["cat-file", "commit", commit])?;
        let mut header = text.lines().take_while(|line| !line.is_empty());
        let Some(parent) = header.find_map(|line| line.strip_prefix("parent ")) else {
            return Ok(None);
        };
        let lacking =
            |_| Error::not_found("this clone lacks the commit's parent; fetch more history");
        self.commit(parent).map(Some).map_err(lacking)
    }

    pub fn tree(&self, commit: &str) -> Result<Tree> {
        let mut tree = Tree::new();
        for record in records(&run(&self.root, ["ls-tree", "-r", "-z", commit])?) {
            let Some(tab) = memchr::memchr(b'\t', record) else { continue };
            let fields = String::from_utf8_lossy(&record[..tab]);
            let kind = match fields.split(' ').next() {
                Some("120000") => ItemKind::Link,
                Some("160000") => ItemKind::Submodule,
                _ => ItemKind::File,
            };
            let id = fields.rsplit(' ').next().unwrap_or_default().to_owned();
            tree.insert(path_of(&record[tab + 1..]), Item { id, kind });
        }
        Ok(tree)
    }

    /// The files of the work tree that git does not ignore.
    pub fn working_files(&self) -> Result<Vec<PathBuf>> {
        let arguments = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
        Ok(records(&run(&self.root, arguments)?).map(path_of).collect())
    }

    /// For files of the work tree that git takes as renamed since `commit`, their old paths.
    pub fn old_paths(&self, commit: &str) -> BTreeMap<PathBuf, PathBuf> {
        let arguments =
            ["diff-index", "-M", "--diff-filter=R", "--name-status", "-z", commit, "--"];
        // Without them a renamed file is a new one, which errs on the safe side.
        let output = run(&self.root, arguments).unwrap_or_default();
        let fields = Vec::from_iter(records(&output));
        fields.chunks_exact(3).map(|it| (path_of(it[2]), path_of(it[1]))).collect()
    }

    /// Those of `files` in `commit` that hold one of `words`. Files that the history lacks do not.
    pub fn mentioning(&self, commit: &str, words: &[&OsStr], files: &[&Path]) -> Vec<PathBuf> {
        /// So many paths fit on any command line.
        const AT_ONCE: usize = 100;
        let mut found = Vec::new();
        for files in files.chunks(AT_ONCE) {
            let mut command = git(&self.root);
            command.args(["grep", "-l", "-z", "-F", "--no-color", "--no-textconv"]);
            for word in words {
                command.arg("-e").arg(word);
            }
            let output = command.args([commit, "--"]).args(files).output();
            let output = output.map(|output| output.stdout).unwrap_or_default();
            found.extend(records(&output).filter_map(|it| it.get(commit.len() + 1..)).map(path_of));
        }
        found
    }

    pub fn blobs(&self) -> Blobs {
        Blobs { root: self.root.clone(), reader: None }
    }
}

/// Reads the contents of files, through one process.
pub(super) struct Blobs {
    root: PathBuf,
    reader: Option<Child>,
}

impl Blobs {
    /// Says whether the history has it.
    pub fn copy(&mut self, id: &str, out: &mut dyn Write) -> Result<bool> {
        let mut child = match self.reader.take() {
            Some(child) => child,
            None => {
                let mut command = git(&self.root);
                command.args(["cat-file", "--batch"]).stderr(Stdio::null());
                command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(not_started)?
            }
        };
        let outcome = request(&mut child, id, out);
        self.reader = Some(child);
        if !matches!(outcome, Ok(true)) {
            // Git gives up on a file that a partial clone cannot fetch.
            self.stop();
        }
        outcome.map_err(Error::io)
    }

    fn stop(&mut self) {
        if let Some(mut child) = self.reader.take() {
            drop(child.stdout.take());
            _ = child.wait();
        }
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        self.stop();
    }
}

fn request(child: &mut Child, id: &str, out: &mut dyn Write) -> io::Result<bool> {
    let (Some(input), Some(output)) = (&mut child.stdin, &mut child.stdout) else {
        return Ok(false);
    };
    input.write_all(format!("{id}\n").as_bytes())?;
    // Git sends nothing unasked, so no buffered byte belongs to the next answer.
    let mut output = BufReader::with_capacity(1 << 16, output);
    let mut header = String::new();
    output.read_line(&mut header)?;
    let size = header.trim_end().rsplit_once(" blob ").and_then(|(_, size)| size.parse().ok());
    let Some(size) = size else { return Ok(false) };
    let copied = io::copy(&mut output.by_ref().take(size), out)?;
    Ok(copied == size && output.read_exact(&mut [0]).is_ok())
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).arg("--literal-pathspecs").stdin(Stdio::null());
    command
}

fn run<'a>(folder: &Path, arguments: impl IntoIterator<Item = &'a str>) -> Result<Vec<u8>> {
    let output = git(folder).args(arguments).output().map_err(not_started)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let said = said.lines().next().unwrap_or_default().trim_start_matches("fatal: ");
    Err(Error::not_found(format!("git failed: {}", printable(said))))
}

fn not_started(error: io::Error) -> Error {
    Error::io(error).after("cannot run git")
}

fn is_id(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

pub(super) fn path_of(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// Without `.` and `..`, unless those lead out of where it starts.
pub(super) fn normalised(path: &Path) -> Option<PathBuf> {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.pop() => {}
            Component::ParentDir => return None,
            _ => normal.push(component),
        }
    }
    Some(normal)
}
