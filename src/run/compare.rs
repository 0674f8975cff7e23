//! What a kernel does to its surfaces, and whether another kernel does the same.

use super::coverage::{self, Unreached};
use super::difference::{Results, changed_bytes};
use super::fault::in_context;
use super::other_launch::{Counterpart, Sharing};
use super::{Difference, Failure, Fault, Launch, Number, Observer, Program, Shape, Surface};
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
    /// The other kernel's inputs whose surfaces it changed, and which the first kernel does not share.
    pub changed_by_other: Vec<usize>,
}

/// One kernel's run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Run {
    /// Its launch, whose surfaces hold the results.
    pub launch: Launch,
    /// What ended it early.
    pub fault: Option<Box<Fault>>,
    /// After equal results, how many of its instructions have no equal in the other kernel.
    pub differing: usize,
    /// Those of them that no thread ran.
    pub unreached: Vec<Unreached>,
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
    /// The type of a buffer's elements, if it is given or known.
    unit: Option<Number>,
    /// `None` if nothing was compared.
    counterpart: Option<Counterpart>,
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
        let launch = &*launch.with_variables(self);
        let run =
            self.run_copy(launch.copy(Some)?, observer, &format!("cannot run {}", self.name))?;
        Ok(Report::of(self, launch, run))
    }

    /// Runs this kernel and then `other` on copies of `launch`, and compares every surface.
    ///
    /// Variables start as noise, so that a lost initialisation shows; the seed is 0 if the launch
    /// has none. The inputs of vISA kernels are paired in order, and those of kernels of work items
    /// by name. One that differs in kind or size needs [a value of its own](Launch::give_other).
    pub fn compare(
        &self,
        other: &Self,
        launch: &Launch,
        observer: &mut dyn Observer,
    ) -> Result<Report, Failure> {
        let launch = &*launch.with_variables(self);
        let (sharing, theirs) = Sharing::new(self, other, launch)?;
        let mut ours = launch.copy(Some)?;
        ours.seed.get_or_insert(0);

        let mut report = Report::of(self, launch, self.run_labelled(ours, observer)?);
        let mut against = other.run_labelled(theirs, observer)?;
        if report.run.fault.is_some() || against.fault.is_some() {
            report.verdict = Verdict::Fault;
        } else {
            for (effect, (index, before)) in report.effects.iter_mut().zip(launch.surfaces()) {
                effect.counterpart = Some(sharing.counterpart(index, before, &against.launch)?);
                effect.differences = effect.results(&report.run, &against)?.differences();
            }
            report.changed_by_other = sharing.changed_alone(&against.launch);
            report.judge([self, other], &mut against);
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
        let fault = match self.run_observed(&mut launch, observer) {
            Ok(()) => None,
            Err(Failure::Fault(fault)) => Some(fault),
            Err(Failure::Launch(error)) => return Err(in_context(error, context).into()),
            Err(failure) => return Err(failure),
        };
        Ok(Run { launch, fault, differing: 0, unreached: Vec::new() })
    }
}

impl Run {
    /// How many of the instructions that differ no thread ran.
    pub fn unreached_count(&self) -> usize {
        self.unreached.iter().map(|stretch| stretch.count).sum()
    }

    fn note_coverage(&mut self, program: &Program, differing: &[usize]) {
        self.differing = differing.len();
        self.unreached = coverage::unreached(program, differing, &self.launch.reached);
    }
}

impl Effect {
    fn results<'a>(&'a self, run: &'a Run, against: &'a Run) -> Result<Results<'a>> {
        let theirs = match &self.counterpart {
            Some(Counterpart::Input(index)) => against.launch.surface(*index),
            Some(Counterpart::Made(surface)) => Some(surface),
            None => None,
        };
        let (ours, theirs) = run.launch.surface(self.index).zip(theirs).ok_or_else(not_compared)?;
        Ok(Results { ours, theirs, unit: self.unit, tolerance: run.launch.tolerance })
    }
}

fn not_compared() -> Error {
    Error::not_found("it was not compared")
}

impl Report {
    fn of(program: &Program, launch: &Launch, run: Run) -> Self {
        let mut effects = Vec::new();
        for ((index, before), (_, after)) in launch.surfaces().zip(run.launch.surfaces()) {
            let known = program.parameters.get(index).and_then(|parameter| parameter.unit);
            effects.push(Effect {
                index,
                shape: after.shape(),
                changed: changed_bytes(before.bytes(), after.bytes()),
                differences: Vec::new(),
                unit: launch.units.get(&index).copied().or(known),
                counterpart: None,
            });
        }
        let verdict = if run.fault.is_some() { Verdict::Fault } else { Verdict::Done };
        Self { verdict, doubt: None, run, against: None, effects, changed_by_other: Vec::new() }
    }

    /// A gray picture that is white where the two results of the input at `index` differ.
    pub fn picture_of_differences(&self, index: usize) -> Result<Surface> {
        let effect = self.effects.iter().find(|effect| effect.index == index);
        let (effect, against) = effect.zip(self.against.as_ref()).ok_or_else(not_compared)?;
        effect.results(&self.run, against)?.picture()
    }

    fn judge(&mut self, [ours, theirs]: [&Program; 2], against: &mut Run) {
        let has_differences = self.effects.iter().any(|effect| !effect.differences.is_empty());
        if has_differences || !self.changed_by_other.is_empty() {
            self.verdict = Verdict::Different;
            return;
        }
        if let Err(doubt) = check_both_wrote([(ours, &self.run), (theirs, against)]) {
            self.verdict = Verdict::NothingWritten;
            self.doubt = Some(doubt);
            return;
        }
        let differing = coverage::differing(ours, theirs);
        self.run.note_coverage(ours, &differing[0]);
        against.note_coverage(theirs, &differing[1]);
        self.doubt = check_differences_ran([(ours, &self.run), (theirs, against)]).err();
        self.verdict = if self.doubt.is_some() { Verdict::NotRun } else { Verdict::Same };
    }
}

/// Two kernels, each with its run.
type Runs<'a> = [(&'a Program, &'a Run); 2];

fn check_both_wrote(runs: Runs<'_>) -> Result<()> {
    let idle = Vec::from_iter(runs.iter().filter(|(_, run)| !run.launch.has_written()));
    let who = match idle[..] {
        [] => return Ok(()),
        [(program, _)] => format!("{}: {} wrote no byte", program.label, program.name),
        _ => "neither kernel wrote a byte".to_owned(),
    };
    Err(Error::refused(format!(
        "{who}, so this comparison proves nothing; check the launch and the numbers"
    )))
}

fn check_differences_ran(runs: Runs<'_>) -> Result<()> {
    let [(ours, run), (theirs, against)] = runs;
    if ours.bypassed != theirs.bypassed {
        let message = "the GEN binaries differ, and those did not run";
        return Err(Error::refused(message).needing(Choice::Code));
    }
    let example = runs.iter().find_map(|(program, run)| Some((program, run.unreached.first()?)));
    let Some((program, Unreached { first, .. })) = example else { return Ok(()) };
    let total = run.differing + against.differing;
    let missed = run.unreached_count() + against.unreached_count();
    let error = Error::refused(format!(
        "no thread ran {missed} of the {total} instructions that differ, such as {}[{}] of {}, so \
         equal results prove nothing of those; check the launch and the numbers",
        first.body, first.index, program.label
    ));
    if missed == total {
        return Err(error);
    }
    if !run.launch.allows_unreached {
        return Err(error.needing(Choice::Unreached));
    }
    Ok(())
}
