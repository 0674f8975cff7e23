//! Parses MessagePack.

use rmp::Marker::{self, *};

use super::encoding::width;
use super::{Budget, Data, Value};
use crate::text::counted;
use crate::{Error, Result, limits};

impl Value {
    /// Reads one value, which must fill `bytes`.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self> {
        let bytes = bytes.as_ref();
        let (value, length) = Self::read(bytes, 0)?;
        if length < bytes.len() {
            let rest = counted(bytes.len() - length, "byte");
            return Err(Error::malformed(format_args!("{rest} after the value")).at(length));
        }
        Ok(value)
    }

    /// Reads the value that `bytes` starts with, and gives its length too.
    ///
    /// `base_offset` is where `bytes` stands in its file, for the offsets of errors.
    pub(crate) fn read(bytes: &[u8], base_offset: usize) -> Result<(Self, usize)> {
        Self::read_within(bytes, base_offset, &mut Budget::for_file(bytes.len()))
    }

    /// As [`read`](Self::read), for one of a file's several values, or one that was unpacked.
    pub(crate) fn read_within(
        bytes: &[u8],
        base_offset: usize,
        budget: &mut Budget,
    ) -> Result<(Self, usize)> {
        budget.spend(1).map_err(|error| error.at(base_offset))?;
        let mut reader = ValueReader::new(bytes, base_offset, budget);
        let value = reader.value(0)?;
        Ok((value, bytes.len() - reader.rest.len()))
    }
}

pub(super) fn too_deep() -> Error {
    let limit = limits::MSGPACK_DEPTH;
    Error::malformed(format_args!("arrays and maps are nested more than {limit} deep"))
}

pub(crate) struct ValueReader<'a> {
    rest: &'a [u8],
    end: usize,
    budget: &'a mut Budget,
}

/// These methods read a map one entry at a time, when it is too large to hold as a tree.
impl ValueReader<'_> {
    /// Enters the map that comes next, if it is one, and gives the number of its entries.
    pub fn enter_map(&mut self) -> Result<Option<u64>> {
        let (marker, count) = self.head()?;
        Ok(matches!(marker, FixMap(_) | Map16 | Map32).then_some(count))
    }

    /// The next value, which lies inside `depth` maps.
    pub fn kept_value(&mut self, depth: usize) -> Result<Value> {
        self.budget.spend(1).map_err(|error| error.at(self.offset()))?;
        self.value(depth)
    }

    /// As [`kept_value`](Self::kept_value), for a value that is dropped at once and so costs no budget.
    pub fn temporary_value(&mut self, depth: usize) -> Result<Value> {
        let earlier = self.budget.clone();
        self.value(depth).inspect(|_| self.budget.restore(&earlier))
    }
}

impl<'a> ValueReader<'a> {
    pub fn new(bytes: &'a [u8], base_offset: usize, budget: &'a mut Budget) -> Self {
        Self { rest: bytes, end: base_offset.saturating_add(bytes.len()), budget }
    }

    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    fn take(&mut self, length: u64) -> Result<&'a [u8]> {
        let length = usize::try_from(length).unwrap_or(usize::MAX);
        self.rest.split_off(..length).ok_or_else(|| {
            let needed = counted(length, "byte");
            let left = self.rest.len();
            Error::malformed(format_args!("needs {needed}, {left} left")).at(self.offset())
        })
    }

    /// A marker, and the number or length that it states.
    fn head(&mut self) -> Result<(Marker, u64)> {
        let marker = Marker::from_u8(self.take(1)?[0]);
        let argument = match marker {
            FixPos(small) | FixStr(small) | FixArray(small) | FixMap(small) => small.into(),
            FixExt1 => 1,
            FixExt2 => 2,
            FixExt4 => 4,
            FixExt8 => 8,
            FixExt16 => 16,
            _ => {
                let bytes = self.take(width(marker) as u64)?;
                bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
            }
        };
        Ok((marker, argument))
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        let start = self.offset();
        let (marker, argument) = self.head()?;
        let data = match marker {
            FixArray(_) | Array16 | Array32 => {
                let count = self.count(argument, 1, depth).map_err(|error| error.at(start))?;
                self.array(count, depth + 1)
            }
            FixMap(_) | Map16 | Map32 => {
                let count = self.count(argument, 2, depth).map_err(|error| error.at(start))?;
                self.map(count, depth + 1)
            }
            _ => self.scalar(marker, argument, start),
        }?;
        Ok(Value { data, marker: Some(marker) })
    }

    fn scalar(&mut self, marker: Marker, argument: u64, start: usize) -> Result<Data> {
        Ok(match marker {
            Null => Data::Nil,
            False | True => Data::Bool(marker == True),
            FixPos(_) | U8 | U16 | U32 | U64 => Data::Int(argument.into()),
            FixNeg(number) => Data::Int(number.into()),
            I8 | I16 | I32 | I64 => {
                let unused = 128 - 8 * width(marker);
                Data::Int(i128::from(argument) << unused >> unused)
            }
            F32 => Data::F32(argument as u32),
            F64 => Data::F64(argument),
            FixStr(_) | Str8 | Str16 | Str32 => Data::Str(self.take(argument)?.into()),
            Bin8 | Bin16 | Bin32 => Data::Bin(self.take(argument)?.into()),
            FixExt1 | FixExt2 | FixExt4 | FixExt8 | FixExt16 | Ext8 | Ext16 | Ext32 => {
                Data::Ext(self.take(1)?[0].cast_signed(), self.take(argument)?.into())
            }
            _ => return Err(Error::malformed("no MessagePack value starts with 0xc1").at(start)),
        })
    }

    /// Checks that `count` items of `least` values each can follow at this depth, and charges them
    /// to the budget.
    fn count(&mut self, count: u64, least: u64, depth: usize) -> Result<usize> {
        let left = self.rest.len();
        if depth == limits::MSGPACK_DEPTH {
            Err(too_deep())
        } else if count * least > left as u64 {
            let left = counted(left, "byte");
            Err(Error::malformed(format_args!("a count of {count} does not fit the {left} left")))
        } else {
            self.budget.spend(count * least)?;
            Ok(count as usize)
        }
    }

    fn array(&mut self, count: usize, depth: usize) -> Result<Data> {
        let mut items = Vec::with_capacity(count);
        for index in 0..count {
            items.push(self.value(depth).map_err(|error| error.within_item(index))?);
        }
        Ok(Data::Array(items))
    }

    fn map(&mut self, count: usize, depth: usize) -> Result<Data> {
        let mut entries = Vec::with_capacity(count);
        for index in 0..count {
            let key = self.value(depth).map_err(|error| error.within_item(index))?;
            let value = self.value(depth).map_err(|error| error.within(key.as_step()))?;
            entries.push((key, value));
        }
        Ok(Data::Map(entries))
    }
}

#[test]
fn trees_share_one_budget() {
    // {1: [nil, nil]} is five values.
    let tree = b"\x81\x01\x92\xc0\xc0";
    let mut budget = Budget::of(14);
    assert!(Value::read_within(tree, 0, &mut budget).is_ok());
    assert!(Value::read_within(tree, 0, &mut budget).is_ok());
    let error = Value::read_within(tree, 0, &mut budget).unwrap_err();
    assert_eq!(error.kind(), crate::ErrorKind::DoesNotFit);
}
