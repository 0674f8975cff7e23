//! Several comparisons that answer one question: whether two kernels do the same.

use super::{Failure, Launch, Observer, Program, Report, Verdict};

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

    fn run(&self, launch: &Launch, observer: &mut dyn Observer) -> Result<Report, Failure> {
        match &self.against {
            Some(other) => self.program.compare(other, launch, observer),
            None => self.program.report(launch, observer),
        }
    }
}

impl Plan {
    /// A single run or comparison.
    pub fn new(program: Program, against: Option<Program>) -> Self {
        Self { trials: vec![Trial { program, against }] }
    }

    /// Adds the comparisons of `other`.
    pub fn extend(&mut self, other: Self) {
        self.trials.extend(other.trials);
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
    /// any, that is the first whose equal results prove nothing, or else the first of all.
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
            if is_final(report.verdict) || report.doubt.is_some() && deciding.1.doubt.is_none() {
                deciding = (trial, report);
            }
        }
        Ok(deciding)
    }
}

fn is_final(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Fault | Verdict::Different)
}
