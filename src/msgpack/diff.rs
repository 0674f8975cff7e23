//! Finds where two values differ.

use super::{Data, Value};
use crate::limits;
use crate::pairing::{Pair, Pairing};

/// Calls `each` with the path of each difference and what changed there. Encodings are not compared.
pub(crate) fn diff(old: &Value, new: &Value, mut each: impl FnMut(String, String)) {
    Walk { path: String::new(), each: &mut each }.compare(old, new);
}

struct Walk<'a> {
    path: String,
    each: &'a mut dyn FnMut(String, String),
}

impl Walk<'_> {
    fn compare(&mut self, old: &Value, new: &Value) {
        match (&old.data, &new.data) {
            (Data::Array(old), Data::Array(new)) => {
                for at in 0..old.len().max(new.len()) {
                    self.descend(&format!("[{at}]"), old.get(at), new.get(at));
                }
            }
            (Data::Map(old), Data::Map(new)) => {
                let pairing = Pairing::new(old, new).by(|(key, _)| Some(key));
                for pair in pairing.pairs() {
                    let (key, old, new) = match pair {
                        Pair::Removed((key, old)) => (key, Some(old), None),
                        Pair::Added((key, new)) => (key, None, Some(new)),
                        Pair::Both((key, old), (_, new)) => (key, Some(old), Some(new)),
                    };
                    self.descend(&key.as_step(), old, new);
                }
                if pairing.is_reordered() {
                    self.report("keys reordered".into());
                }
            }
            _ if old == new => {}
            _ => self.report(format!("{} -> {}", old.brief(), new.brief())),
        }
    }

    fn descend(&mut self, step: &str, old: Option<&Value>, new: Option<&Value>) {
        let length = self.path.len();
        if length > 0 && !step.starts_with('[') {
            self.path.push('.');
        }
        self.path.push_str(step);
        match (old, new) {
            (Some(old), Some(new)) => self.compare(old, new),
            (Some(old), None) => self.report(format!("removed, was {}", old.brief())),
            (None, Some(new)) => self.report(format!("added: {}", new.brief())),
            (None, None) => {}
        }
        self.path.truncate(length);
    }

    fn report(&mut self, what: String) {
        let path = &self.path;
        let half = limits::MSGPACK_REPEATED_PATH / 2;
        let shown = if path.len() <= 2 * half {
            path.clone()
        } else {
            let [start, end] = [half, path.len() - half].map(|at| path.floor_char_boundary(at));
            format!("{}...{}", &path[..start], &path[end..])
        };
        (self.each)(shown, what);
    }
}
