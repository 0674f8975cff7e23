//! YAML to [`Info`]. Keys that are not known are passed over, as drivers do.

use super::*;
use crate::msgpack::Data;
use crate::zebin::read::only;
use crate::zebin::section::{SHT_ZE_INFO, Section};
use crate::{Error, Result, limits, parse_integer, yaml};

/// A map of the document. An error says which of its keys is at fault.
#[derive(Clone, Copy)]
struct Map<'a>(&'a Value);

impl Info {
    pub(in crate::zebin) fn of(sections: &[Section]) -> Result<Self> {
        let Some(section) = only(sections, SHT_ZE_INFO, "`.ze_info`")? else {
            return Err(Error::malformed("it has no `.ze_info` section"));
        };
        Self::read(section, sections[section].bytes()).map_err(|error| {
            match error.line() {
                // The line is not one of the file.
                Some(_) => error.after("`.ze_info`"),
                None => error.within("ze_info"),
            }
        })
    }

    fn read(section: usize, bytes: &[u8]) -> Result<Self> {
        if bytes.len() > limits::ZEBIN_INFO {
            let most = limits::ZEBIN_INFO >> 20;
            return Err(Error::unsupported(format!("it is larger than {most} MiB")));
        }
        let text = str::from_utf8(bytes).map_err(|_| Error::malformed("it is not UTF-8"))?;
        let tree = yaml::read_untyped(text.trim_end_matches('\0'))?;
        let root = Map::of(&tree)?;
        let mut kernels = root.list("kernels", kernel)?;
        let mut declared = HashMap::<_, _>::from_iter(root.list("kernels_misc_info", misc_info)?);
        for kernel in &mut kernels {
            kernel.args_info = declared.remove(&kernel.name).unwrap_or_default();
        }
        let version = root.text("version")?.to_owned();
        let functions = root.list("functions", function)?;
        Ok(Self { section, version, kernels, functions, tree })
    }
}

impl<'a> Map<'a> {
    fn of(value: &'a Value) -> Result<Self> {
        value.as_map().map(|_| Self(value)).ok_or_else(|| Error::malformed("it is not a map"))
    }

    fn text(self, key: &str) -> Result<&'a str> {
        let Some(value) = self.0.get(key) else { return Ok("") };
        value.as_str().ok_or_else(|| Error::malformed("it is not a plain value").within(key))
    }

    fn word(self, key: &str) -> Result<String> {
        self.text(key).map(str::to_owned)
    }

    /// A number for which -1 means none.
    fn index(self, key: &str) -> Result<Option<u32>> {
        match self.text(key)? {
            "" | "-1" => Ok(None),
            text => number(text).map(Some).map_err(|error| error.within(key)),
        }
    }

    fn number(self, key: &str) -> Result<u32> {
        Ok(self.index(key)?.unwrap_or(0))
    }

    fn flag(self, key: &str) -> Result<bool> {
        match self.text(key)? {
            "" => Ok(false),
            text => yaml::boolean(text)
                .ok_or_else(|| Error::malformed("it is neither true nor false").within(key)),
        }
    }

    fn triple(self, key: &str) -> Result<[u32; 3]> {
        let Some(value) = self.0.get(key) else { return Ok([0; 3]) };
        let Some([x, y, z]) = value.as_array() else {
            return Err(Error::malformed("it is not a list of three numbers").within(key));
        };
        let numbers = [x, y, z].map(|item| number(item.as_str().unwrap_or_default()));
        let [x, y, z] = numbers.map(|number| number.map_err(|error| error.within(key)));
        Ok([x?, y?, z?])
    }

    fn list<T>(self, key: &str, read: fn(Map<'_>) -> Result<T>) -> Result<Vec<T>> {
        let items = match self.0.get(key).map(|value| &value.data) {
            None => return Ok(Vec::new()),
            Some(Data::Str(text)) if text.is_empty() => return Ok(Vec::new()),
            Some(Data::Array(items)) => items,
            Some(_) => return Err(Error::malformed("it is not a list").within(key)),
        };
        let mut list = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let item = Map::of(item).and_then(read);
            list.push(item.map_err(|error| error.within_item(index).within(key))?);
        }
        Ok(list)
    }

    fn execution_env(self) -> Result<ExecutionEnv> {
        const KEY: &str = "execution_env";
        let value = self.0.get(KEY).ok_or_else(|| Error::malformed("it has no `execution_env`"))?;
        Map::of(value).and_then(execution_env).map_err(|error| error.within(KEY))
    }
}

fn number(text: &str) -> Result<u32> {
    parse_integer(text)
        .ok_or_else(|| Error::malformed(format!("`{}` is not a number of 32 bits", shown(text))))
}

fn kernel(map: Map<'_>) -> Result<KernelInfo> {
    Ok(KernelInfo {
        name: map.text("name")?.into(),
        execution_env: map.execution_env()?,
        payload_arguments: map.list("payload_arguments", payload_argument)?,
        per_thread_payload_arguments: map.list("per_thread_payload_arguments", payload_argument)?,
        binding_table_indices: map.list("binding_table_indices", binding)?,
        per_thread_memory_buffers: map.list("per_thread_memory_buffers", memory_buffer)?,
        inline_samplers: map.list("inline_samplers", inline_sampler)?,
        args_info: Vec::new(),
    })
}

fn function(map: Map<'_>) -> Result<Function> {
    Ok(Function { name: map.text("name")?.into(), execution_env: map.execution_env()? })
}

fn execution_env(map: Map<'_>) -> Result<ExecutionEnv> {
    let entries = map.0.as_map().unwrap_or_default().iter();
    Ok(ExecutionEnv {
        simd_size: map.number("simd_size")?,
        grf_count: map.number("grf_count")?,
        slm_size: map.number("slm_size")?,
        slm_alloc_mode: map.number("slm_alloc_mode")?,
        barrier_count: map.number("barrier_count")?,
        inline_data_payload_size: map.number("inline_data_payload_size")?,
        offset_to_skip_per_thread_data_load: map.number("offset_to_skip_per_thread_data_load")?,
        offset_to_skip_set_ffid_gp: map.number("offset_to_skip_set_ffid_gp")?,
        private_size: map.number("private_size")?,
        spill_size: map.number("spill_size")?,
        required_work_group_size: map.triple("required_work_group_size")?,
        has_stack_calls: map.flag("has_stack_calls")?,
        settings: entries.map(|(key, value)| (as_text(key), as_text(value))).collect(),
    })
}

fn payload_argument(map: Map<'_>) -> Result<PayloadArgument> {
    Ok(PayloadArgument {
        arg_type: map.word("arg_type")?,
        offset: map.number("offset")?,
        size: map.number("size")?,
        arg_index: map.index("arg_index")?,
        addrmode: map.word("addrmode")?,
        addrspace: map.word("addrspace")?,
        access_type: map.word("access_type")?,
        image_type: map.word("image_type")?,
        source_offset: map.index("source_offset")?,
        sampler_index: map.index("sampler_index")?,
        slm_alignment: map.number("slm_alignment")?,
        bti_value: map.index("bti_value")?,
    })
}

fn binding(map: Map<'_>) -> Result<Binding> {
    Ok(Binding { bti_value: map.number("bti_value")?, arg_index: map.number("arg_index")? })
}

fn memory_buffer(map: Map<'_>) -> Result<MemoryBuffer> {
    Ok(MemoryBuffer {
        kind: map.word("type")?,
        usage: map.word("usage")?,
        size: map.number("size")?,
        slot: map.number("slot")?,
        is_simt_thread: map.flag("is_simt_thread")?,
    })
}

fn inline_sampler(map: Map<'_>) -> Result<InlineSampler> {
    Ok(InlineSampler {
        sampler_index: map.number("sampler_index")?,
        addrmode: map.word("addrmode")?,
        filtermode: map.word("filtermode")?,
        normalized: map.flag("normalized")?,
    })
}

fn misc_info(map: Map<'_>) -> Result<(Name, Vec<ArgumentInfo>)> {
    Ok((map.text("name")?.into(), map.list("args_info", argument_info)?))
}

fn argument_info(map: Map<'_>) -> Result<ArgumentInfo> {
    let whole = map.text("type_name")?;
    let (type_name, size) = whole.rsplit_once(';').unwrap_or((whole, ""));
    Ok(ArgumentInfo {
        index: map.number("index")?,
        name: map.word("name")?,
        address_qualifier: map.word("address_qualifier")?,
        access_qualifier: map.word("access_qualifier")?,
        type_name: type_name.to_owned(),
        type_size: parse_integer(size),
        type_qualifiers: map.word("type_qualifiers")?,
    })
}
