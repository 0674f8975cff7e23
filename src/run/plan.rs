//! Several comparisons that answer one question: whether two kernels do the same.

use super::partners::partners;
use super::{Failure, Launch, Observer, Program, Report, Verdict};
use crate::{Choice, Error, Result, limits};

/// The programs that a run or a comparison takes. All take the same launch.
#[derive(Debug)]
pub struct Plan {
    trials: Vec<Trial>,
}

/// One program of a [`Plan`], and the one that it is held against.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The launch has this one's inputs.
    pub program: Program,
    /// The other one, in a comparison.
    pub against: Option<Program>,
}

impl Trial {
    /// The one or two programs, in the order in which they run.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        [&self.program].into_iter().chain(&self.against)
    }

    /// The index of the other kernel's input called `name`, if the first kernel has no such input.
    pub fn input_of_other(&self, name: &[u8]) -> Option<usize> {
        let other = self.against.as_ref()?;
        let index = other.input_index(name).ok()?;
        let is_shared = partners(&self.program, other).ok()?.contains(&Some(index));
        if is_shared || self.program.input_index(name).is_ok() {
            return None;
        }
        Some(index)
    }

    fn run(&self, launch: &Launch, observer: &mut dyn Observer) -> Result<Report, Failure> {
        match &self.against {
            Some(other) => self.program.compare(other, launch, observer),
            None => self.program.report(launch, observer),
        }
    }
}

impl Program {
    /// Each step of an instruction takes as much memory as a plain one.
    fn size(&self) -> usize {
        self.ops.iter().map(|op| op.parts().count()).sum()
    }
}

impl Plan {
    /// A single run or comparison.
    pub fn new(program: Program, against: Option<Program>) -> Self {
        Self { trials: vec![Trial { program, against }] }
    }

    /// The comparisons of all `plans`. It stops taking them once their programs are too large.
    pub fn join(plans: impl IntoIterator<Item = Result<Self>>) -> Result<Self> {
        let mut trials = Vec::new();
        let mut size = 0;
        for plan in plans {
            for trial in plan?.trials {
                size += trial.programs().map(Program::size).sum::<usize>();
                trials.push(trial);
            }
            if size > limits::RUN_PLAN {
                let most = limits::RUN_PLAN;
                let message = format!("the codes to compare have more than {most} instructions");
                return Err(Error::does_not_fit(message).needing(Choice::Platform));
            }
        }
        if trials.is_empty() {
            return Err(Error::refused("there is nothing to run"));
        }
        Ok(Self { trials })
    }

    /// There is at least one.
    pub fn trials(&self) -> &[Trial] {
        &self.trials
    }

    /// The program that a launch is made for.
    pub fn program(&self) -> &Program {
        &self.trials[0].program
    }

    /// Runs the trials up to the first fault or difference, and returns the one that decides. Without
    /// any, that is the first of those whose equal results prove the least.
    pub fn run(
        &self,
        launch: &Launch,
        observer: &mut dyn Observer,
    ) -> Result<(&Trial, Report), Failure> {
        let mut deciding = (&self.trials[0], self.trials[0].run(launch, observer)?);
        for trial in &self.trials[1..] {
            if is_final(deciding.1.verdict) {
                break;
            }
            let report = trial.run(launch, observer)?;
            if is_final(report.verdict) || doubtfulness(&report) > doubtfulness(&deciding.1) {
                deciding = (trial, report);
            }
        }
        Ok(deciding)
    }
}

fn doubtfulness(report: &Report) -> (bool, bool) {
    let mut runs = [&report.run].into_iter().chain(&report.against);
    (report.doubt.is_some(), runs.any(|run| !run.unreached.is_empty()))
}

fn is_final(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Fault | Verdict::Different)
}
