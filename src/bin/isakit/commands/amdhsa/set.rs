use anyhow::{Context, Result, bail};
use isakit::amdhsa::{Object, Place};
use isakit::file::Format;
use isakit::{parse_integer, printable};

use crate::Status;
use crate::edit::Target;
use crate::select::with_suggestion;
use crate::text::{counted, suggestion};

/// Set values in the metadata, and in the kernel descriptor where that repeats them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit amdhsa set kernels.hsaco --kernel tile_sum group_segment_fixed_size=512 --in-place
  isakit amdhsa set kernels.s --kernel axpy --arg n offset=24 --in-place
  isakit amdhsa set kernels.s amdhsa.version=1,2 -o new.s

The descriptor repeats .group_segment_fixed_size, .private_segment_fixed_size,
.kernarg_segment_size and .uses_dynamic_stack.")]
pub struct Args {
    #[command(flatten)]
    target: Target,

    /// A key, with or without its dot, and a value; a key that starts with `amdhsa.` is the root's
    #[arg(required = true, value_name = "KEY=VALUE")]
    assignments: Vec<String>,

    /// The kernel; may be left out where there is only one
    #[arg(short, long, value_name = "NAME")]
    kernel: Option<String>,

    /// Set keys of this argument, by name or by index from 0
    #[arg(long, value_name = "ARG")]
    arg: Option<String>,

    /// Add a key, spelled as given, that is neither there nor well known
    #[arg(long)]
    new_key: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        self.target.edit(Format::Amdhsa, |object: &mut Object| {
            let assign = |assignment: &String| {
                self.assign(object, assignment)
                    .with_context(|| format!("cannot set {}", printable(assignment)))
            };
            self.assignments.iter().map(assign).collect()
        })
    }

    fn assign(&self, object: &mut Object, assignment: &str) -> Result<String> {
        let (typed, text) = assignment.split_once('=').context("expected KEY=VALUE")?;
        let is_root = typed.trim().to_ascii_lowercase().starts_with("amdhsa.");
        let place = if is_root { Place::Root } else { self.place(object)? };
        let key = self.spelling(object, place, typed.trim())?;
        let value = place.parse_value(&key, text.trim())?;
        let mut line = match object.map(place).and_then(|map| map.get(&key)) {
            Some(old) => format!("set {}, {old} -> {value}", printable(&key)),
            None => format!("added {} = {value}", printable(&key)),
        };
        if object.set(place, &key, value)? {
            line += ", in the descriptor too";
        }
        Ok(line)
    }

    fn place(&self, object: &Object) -> Result<Place> {
        let kernels: Vec<_> = object.kernels().collect();
        let kernel = object.pick_kernel(self.kernel.as_deref().map(str::as_bytes))?;
        let Some(typed) = &self.arg else { return Ok(Place::Kernel(kernel)) };
        let arguments = kernels[kernel].arguments();
        let argument = match parse_integer(typed) {
            Some(index) if index < arguments.len() => index,
            Some(_) => bail!("the kernel has {}", counted(arguments.len(), "argument")),
            None => kernels[kernel].argument_index(typed).map_err(|error| {
                with_suggestion(&error, typed, arguments.filter_map(|argument| argument.name()))
            })?,
        };
        Ok(Place::Argument(kernel, argument))
    }

    /// The runtime ignores a key that it does not know, so a slip must not quietly become one.
    fn spelling(&self, object: &Object, place: Place, typed: &str) -> Result<String> {
        let pairs = object.map(place).and_then(|map| map.as_map());
        let mut keys: Vec<_> =
            pairs.into_iter().flatten().filter_map(|(k, _)| k.as_str()).collect();
        for known in place.known_keys() {
            if !keys.contains(&known) {
                keys.push(known);
            }
        }
        let bare = |key: &str| key.trim_start_matches('.').to_ascii_lowercase();
        let exact = keys.iter().find(|&&key| key == typed);
        match exact.or_else(|| keys.iter().find(|key| bare(key) == bare(typed))) {
            Some(&key) => Ok(key.to_owned()),
            None if self.new_key => Ok(typed.to_owned()),
            None => bail!(
                "unknown key, which only --new-key adds{}",
                suggestion(typed.as_bytes(), keys.iter().map(|key| key.as_bytes()))
            ),
        }
    }
}
