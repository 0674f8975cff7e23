//! The instruction table and its text, judged by Intel's tools and by files that they wrote.

mod corpus;
#[cfg(feature = "run")]
mod execution;
mod forms;
mod intel_text;
mod listing;
mod predefined;
mod retired;
mod samples;
