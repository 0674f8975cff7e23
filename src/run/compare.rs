//! What a kernel does to its surfaces, and whether another kernel does the same.

use super::coverage::{Runs, check_differences_ran};
use super::difference::{Results, changed_bytes};
use super::fault::in_context;
use super::{
    Difference, Failure, Fault, Launch, Observer, Parameter, ParameterKind, Program, Shape, Surface,
};
use crate::text::counted;
use crate::{Choice, Error, Result};

/// What came of a run, or of two runs on the same input.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The outcome in a word.
    pub verdict: Verdict,
    /// Why equal results prove nothing, if the verdict says so.
    pub doubt: Option<Error>,
    /// The first kernel's run.
    pub run: Run,
    /// The other kernel's run, in a comparison.
    pub against: Option<Run>,
    /// One for each surface.
    pub effects: Vec<Effect>,
}

/// One kernel's run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Run {
    /// Its launch, whose surfaces hold the results.
    pub launch: Launch,
    /// What ended it early.
    pub fault: Option<Box<Fault>>,
}

/// The outcome of a [`Report`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// A single kernel ran to its end.
    Done,
    /// A kernel had a fault, so nothing was compared.
    Fault,
    /// The results are equal.
    Same,
    /// The results differ.
    Different,
    /// The results are equal, but a kernel stored no byte.
    NothingWritten,
    /// The results are equal, but some of the code that differs did not run.
    NotRun,
}

/// What became of one surface.
#[derive(Debug)]
#[non_exhaustive]
pub struct Effect {
    /// The index of its input in the first kernel.
    pub index: usize,
    /// Its format and size.
    pub shape: Shape,
    /// How many bytes the first kernel changed.
    pub changed: usize,
    /// One for each plane in which the other kernel's result differs.
    pub differences: Vec<Difference>,
}

impl Verdict {
    /// A stable name for scripts, such as `nothing-written`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Fault => "fault",
            Self::Same => "same",
            Self::Different => "different",
            Self::NothingWritten => "nothing-written",
            Self::NotRun => "not-run",
        }
    }
}

impl Program {
    /// Runs a copy of `launch`, and says what that changed. A fault is part of the report.
    pub fn report(&self, launch: &Launch, observer: &mut dyn Observer) -> Result<Report, Failure> {
        let run =
            self.run_copy(launch.copy(Some)?, observer, &format!("cannot run {}", self.name))?;
        Ok(Report::of(launch, run))
    }

    /// Runs this kernel and then `other` on copies of `launch`, and compares every surface.
    ///
    /// Variables start as noise, so that a lost initialisation shows; the seed is 0 if the launch
    /// has none. Explicit inputs are paired in order, and must match in kind and size.
    pub fn compare(
        &self,
        other: &Self,
        launch: &Launch,
        observer: &mut dyn Observer,
    ) -> Result<Report, Failure> {
        let partners = self.partners_in(other)?;
        let mut ours = launch.copy(Some)?;
        let mut theirs = launch.copy(|index| partners.get(index).copied().flatten())?;
        ours.seed.get_or_insert(0);
        theirs.seed.get_or_insert(0);

        let mut report = Report::of(launch, self.run_labelled(ours, observer)?);
        let against = other.run_labelled(theirs, observer)?;
        if report.run.fault.is_some() || against.fault.is_some() {
            report.verdict = Verdict::Fault;
        } else {
            for (effect, results) in report.effects.iter_mut().zip(results(&report.run, &against)) {
                effect.differences = results.differences();
            }
            report.judge([self, other], &against);
        }
        report.against = Some(against);
        Ok(report)
    }

    fn run_labelled(&self, launch: Launch, observer: &mut dyn Observer) -> Result<Run, Failure> {
        self.run_copy(launch, observer, &format!("{}: cannot run {}", self.label, self.name))
    }

    /// `context` goes before the error of a launch that is refused.
    fn run_copy(
        &self,
        mut launch: Launch,
        observer: &mut dyn Observer,
        context: &str,
    ) -> Result<Run, Failure> {
        match self.run_observed(&mut launch, observer) {
            Ok(()) => Ok(Run { launch, fault: None }),
            Err(Failure::Fault(fault)) => Ok(Run { launch, fault: Some(fault) }),
            Err(Failure::Launch(error)) => Err(in_context(error, context).into()),
            Err(failure) => Err(failure),
        }
    }

    /// For each input, the one of `other` that takes its value. Compilers add implicit inputs and
    /// rename all of them, so the explicit ones are paired in order, as a driver sets them.
    fn partners_in(&self, other: &Self) -> Result<Vec<Option<usize>>> {
        let ours = self.explicit_inputs();
        let theirs = other.explicit_inputs();
        if ours.len() != theirs.len() {
            return Err(Error::refused(format!(
                "the kernels' inputs do not match: {} has {}, and {} has {}",
                self.label,
                counted(ours.len(), "input"),
                other.label,
                theirs.len()
            )));
        }
        let mut partners = Vec::from_iter(self.parameters.iter().map(|it| other.with_role_of(it)));
        for (index, partner) in ours.into_iter().zip(theirs) {
            if !self.parameters[index].takes_same_as(&other.parameters[partner]) {
                return Err(Error::refused(format!(
                    "the kernels' inputs do not match: input {} takes {} in {}, and {} in {}",
                    self.input_name(index),
                    self.parameters[index].takes(),
                    self.label,
                    other.parameters[partner].takes(),
                    other.label
                )));
            }
            partners[index] = Some(partner);
        }
        Ok(partners)
    }

    fn explicit_inputs(&self) -> Vec<usize> {
        let indexes = 0..self.parameters.len();
        indexes.filter(|&index| self.parameters[index].kind != ParameterKind::Implicit).collect()
    }

    fn with_role_of(&self, parameter: &Parameter) -> Option<usize> {
        self.parameters.iter().position(|it| it.role == parameter.role)
    }
}

impl Report {
    fn of(before: &Launch, run: Run) -> Self {
        let mut effects = Vec::new();
        for ((index, before), (_, after)) in before.surfaces().zip(run.launch.surfaces()) {
            let changed = changed_bytes(before.bytes(), after.bytes());
            effects.push(Effect { index, shape: after.shape(), changed, differences: Vec::new() });
        }
        let verdict = if run.fault.is_some() { Verdict::Fault } else { Verdict::Done };
        Self { verdict, doubt: None, run, against: None, effects }
    }

    /// A gray picture that is white where the two results of the input at `index` differ.
    pub fn picture_of_differences(&self, index: usize) -> Result<Surface> {
        let all = self.against.iter().flat_map(|against| results(&self.run, against));
        let found = self.effects.iter().zip(all).find(|(effect, _)| effect.index == index);
        let (_, results) = found.ok_or_else(|| Error::not_found("it was not compared"))?;
        results.picture()
    }

    fn judge(&mut self, [ours, theirs]: [&Program; 2], against: &Run) {
        let runs = [(ours, &self.run.launch), (theirs, &against.launch)];
        if self.effects.iter().any(|effect| !effect.differences.is_empty()) {
            self.verdict = Verdict::Different;
        } else if let Err(doubt) = check_both_wrote(runs) {
            self.verdict = Verdict::NothingWritten;
            self.doubt = Some(doubt);
        } else if let Err(doubt) =
            check_none_bypassed(runs).and_then(|()| check_differences_ran(runs))
        {
            self.verdict = Verdict::NotRun;
            self.doubt = Some(doubt);
        } else {
            self.verdict = Verdict::Same;
        }
    }
}

/// Surfaces are explicit inputs, so both launches have them in one order.
fn results<'a>(ours: &'a Run, theirs: &'a Run) -> impl Iterator<Item = Results<'a>> {
    let launch = &ours.launch;
    launch.surfaces().zip(theirs.launch.surfaces()).map(|((index, ours), (_, theirs))| Results {
        ours,
        theirs,
        unit: launch.units.get(&index).copied(),
        tolerance: launch.tolerance,
    })
}

fn check_both_wrote(runs: Runs<'_>) -> Result<()> {
    let idle = Vec::from_iter(runs.iter().filter(|(_, launch)| !launch.has_written()));
    let who = match idle[..] {
        [] => return Ok(()),
        [(program, _)] => format!("{}: {} wrote no byte", program.label, program.name),
        _ => "neither kernel wrote a byte".to_owned(),
    };
    Err(Error::refused(format!(
        "{who}, so this comparison proves nothing; check the launch and the numbers"
    )))
}

fn check_none_bypassed(runs: Runs<'_>) -> Result<()> {
    let [(ours, _), (theirs, _)] = runs;
    if ours.bypassed != theirs.bypassed {
        let message = "the GEN binaries differ, and those did not run";
        return Err(Error::refused(message).needing(Choice::Code));
    }
    Ok(())
}
