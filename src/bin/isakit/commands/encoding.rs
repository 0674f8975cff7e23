//! The two forms that AMD's metadata and tables come in.

use std::path::Path;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Encoding {
    Yaml,
    #[value(alias = "messagepack")]
    Msgpack,
}

impl Encoding {
    pub fn named_by(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Some(Self::Yaml),
            "msgpack" | "mpk" => Some(Self::Msgpack),
            _ => None,
        }
    }
}

// The `--to` option.
#[derive(clap::Args)]
pub struct EncodingChoice {
    /// The encoding to write; by default, the one that OUT's extension names, or else the one that
    /// the input does not have
    #[arg(long, ignore_case = true)]
    to: Option<Encoding>,
}

impl EncodingChoice {
    pub fn of(&self, output: &Path, input_is_text: bool) -> Encoding {
        let other = if input_is_text { Encoding::Msgpack } else { Encoding::Yaml };
        self.to.or(Encoding::named_by(output)).unwrap_or(other)
    }
}
