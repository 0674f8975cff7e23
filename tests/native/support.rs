//! Short ways to the code that a test is about.

use isakit::native::flow::Flow;
use isakit::native::{Generation, text};

pub fn assemble(generation: Generation, source: &str) -> Vec<u8> {
    text::assemble(source, generation).unwrap_or_else(|error| panic!("{error}\n{source}")).code
}

pub fn flow(generation: Generation, source: &str) -> Flow {
    Flow::decode(&assemble(generation, source), generation, &[0]).unwrap()
}
