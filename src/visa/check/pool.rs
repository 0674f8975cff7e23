//! Finds kernel names that clash between objects. Every other rule looks at one object.

use std::collections::HashMap;
use std::fmt::Display;

use crate::finding::{Findings, Rule};
use crate::visa::Object;
use crate::visa::layout::Section;
use crate::{Finding, Name};

const SHADOWED_KERNEL: Rule = Rule::warning(
    "shadowed-kernel",
    "rename one, unless the objects are never loaded together or get different postfixes",
);

/// The kernel names that the VP loader has met. Across all its objects, the first of a name wins.
///
/// ```
/// use isakit::visa::{KernelPool, Object};
///
/// let object = Object::parse(std::fs::read("corpora/samples/sum_skl.isa")?)?;
/// let mut pool = KernelPool::new();
/// assert!(pool.add("first.isa", &object).is_empty());
/// assert_eq!(pool.add("second.isa", &object)[0].code, "shadowed-kernel");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct KernelPool {
    labels: Vec<String>,
    /// The index in `labels` of the first object that has each name.
    owners: HashMap<Name, usize>,
}

impl KernelPool {
    /// An empty pool.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an object, which later findings call `label`, and reports each of its kernels that an
    /// earlier object hides.
    pub fn add(&mut self, label: impl Display, object: &Object) -> Vec<Finding> {
        let this = self.labels.len();
        self.labels.push(label.to_string());
        let mut findings = Findings::default();
        for (index, kernel) in object.kernels.iter().enumerate() {
            let owner = *self.owners.entry(kernel.name.clone()).or_insert(this);
            if owner != this {
                findings.report(
                    SHADOWED_KERNEL,
                    format_args!("{}.name", Section::Kernel(index)),
                    format_args!(
                        "`{}` is also in {}, and the VP loader keeps the first",
                        kernel.name, self.labels[owner]
                    ),
                );
            }
        }
        findings.finish()
    }
}
