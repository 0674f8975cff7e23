//! Remembers a record's MessagePack encoding where it differs from the one that rocRoller uses.

use std::collections::VecDeque;

use rmp::Marker;

use crate::msgpack::{Data, Value};

/// A placeholder that means "use the shortest marker". The byte is free for this, since as a real
/// marker it encodes the number 0 in the shortest way.
const SHORTEST: u8 = 0;

/// The markers of a record's values, without the shortest ones at the end: nearly always empty.
///
/// They are listed breadth first, so a change to a list of queues leaves the fields' markers in
/// their places. The entries of a map are records of their own. `==` ignores the encoding.
#[derive(Clone, Debug, Default)]
pub(super) struct Encoding(pub Vec<u8>);

impl Encoding {
    pub fn of<const N: usize>(values: [&Value; N]) -> Self {
        let mut waiting = VecDeque::from(values);
        let mut markers = Vec::new();
        let mut place = 0;
        while let Some(value) = waiting.pop_front() {
            // rocRoller's reader takes binary data for a string.
            let binary = matches!(value.data, Data::Bin(_)).then_some(Marker::Bin8);
            if let Some(marker) = value.unusual_marker().or(binary) {
                markers.resize(place, SHORTEST);
                markers.push(marker.to_u8());
            }
            waiting.extend(value.as_array().into_iter().flatten());
            place += 1;
        }
        Self(markers)
    }

    pub fn apply<const N: usize>(&self, mut values: [Value; N]) -> [Value; N] {
        let mut waiting: VecDeque<_> = values.iter_mut().collect();
        for marker in self.0.iter().copied().map(Marker::from_u8) {
            let Some(value) = waiting.pop_front() else { break };
            if let (Data::Str(text), Marker::Bin8 | Marker::Bin16 | Marker::Bin32) =
                (&value.data, marker)
            {
                value.data = Data::Bin(text.to_vec());
            }
            value.prefer(marker);
            waiting.extend(value.as_array_mut().into_iter().flatten());
        }
        values
    }
}

impl PartialEq for Encoding {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Encoding {}
