//! Writes MessagePack.

use super::encoding::width;
use super::read::too_deep;
use super::{Data, Value};
use crate::{Error, Result, limits};

impl Value {
    /// The value as MessagePack: parts that were not edited keep their original bytes.
    ///
    /// Fails on a number or length that no encoding holds, and on nesting too deep to read back.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        self.write(&mut out, 0)?;
        Ok(out)
    }

    fn write(&self, out: &mut Vec<u8>, depth: usize) -> Result<()> {
        let argument = self.data.argument();
        let marker = self.marker().ok_or_else(|| {
            Error::does_not_fit(format_args!("{argument} is out of MessagePack's range"))
        })?;
        out.push(marker.to_u8());
        out.extend(&argument.to_be_bytes()[size_of::<i128>() - width(marker)..]);
        match &self.data {
            Data::Array(_) | Data::Map(_) if depth == limits::MSGPACK_DEPTH => {
                return Err(too_deep());
            }
            Data::Str(text) => out.extend(text.as_bytes()),
            Data::Bin(bytes) => out.extend(bytes),
            Data::Ext(kind, bytes) => {
                out.push(kind.cast_unsigned());
                out.extend(bytes);
            }
            Data::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    item.write(out, depth + 1).map_err(|error| error.within_item(index))?;
                }
            }
            Data::Map(entries) => {
                for (index, (key, value)) in entries.iter().enumerate() {
                    key.write(out, depth + 1).map_err(|error| error.within_item(index))?;
                    value.write(out, depth + 1).map_err(|error| error.within(key.as_step()))?;
                }
            }
            Data::Nil | Data::Bool(_) | Data::Int(_) | Data::F32(_) | Data::F64(_) => {}
        }
        Ok(())
    }
}
