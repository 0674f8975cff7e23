// The kernel interface of GPUs up to Meteor Lake.
#include <i915_drm.h>

#include <cerrno>

#include "device.h"

namespace {

int parameter(int name) {
    switch (name) {
    case I915_PARAM_CHIPSET_ID:
        return device.pci_id;
    case I915_PARAM_REVISION:
        return 8;
    case I915_PARAM_EU_TOTAL:
        return 24;
    case I915_PARAM_SUBSLICE_TOTAL:
    case I915_PARAM_HAS_ALIASING_PPGTT:
        return 3;
    case I915_PARAM_MMAP_GTT_VERSION:
        return 4;  // The driver then maps buffers by MMAP_OFFSET alone.
    case I915_PARAM_CS_TIMESTAMP_FREQUENCY:
        return 19200000;
    case I915_PARAM_HAS_BSD2:
        return 0;
    default:
        return 1;
    }
}

void context_parameter(drm_i915_gem_context_param& parameter) {
    if (parameter.param == I915_CONTEXT_PARAM_GTT_SIZE) {
        parameter.value = ADDRESS_MASK + 1;
    } else if (parameter.param == I915_CONTEXT_PARAM_SSEU) {
        auto& units = *reinterpret_cast<drm_i915_gem_context_param_sseu*>(parameter.value);
        units.slice_mask = 1;
        units.subslice_mask = 7;
        units.min_eus_per_subslice = 8;
        units.max_eus_per_subslice = 8;
    }
}

// Render, copy, video and enhance; and compute, without which Meteor Lake cannot process video.
std::vector<drm_i915_engine_info> engines() {
    const bool has_compute = device.is_discrete() || device.pci_id >> 8 == 0x7d;
    std::vector<drm_i915_engine_info> engines(has_compute ? 5 : 4);
    for (size_t i = 0; i < engines.size(); i++) {
        engines[i].engine.engine_class = i;
        engines[i].capabilities = 3;
    }
    return engines;
}

// System memory, and a card's own.
std::vector<drm_i915_memory_region_info> regions() {
    std::vector<drm_i915_memory_region_info> regions(device.is_discrete() ? 2 : 1);
    for (size_t i = 0; i < regions.size(); i++) {
        regions[i].region.memory_class = i;
        regions[i].probed_size = 8ull << 30;
    }
    return regions;
}

void query(const drm_i915_query& query) {
    auto& item = *reinterpret_cast<drm_i915_query_item*>(query.items_ptr);
    if (item.query_id == DRM_I915_QUERY_ENGINE_INFO) {
        reply_with_list<drm_i915_query_engine_info>(item.length, item.data_ptr, engines());
    } else if (item.query_id == DRM_I915_QUERY_MEMORY_REGIONS) {
        reply_with_list<drm_i915_query_memory_regions>(item.length, item.data_ptr, regions());
    } else {
        item.length = -EINVAL;
    }
}

void relocate(const drm_i915_gem_exec_object2& object) {
    const Buffer& buffer = device.buffers.at(object.handle);
    const auto* entries = reinterpret_cast<drm_i915_gem_relocation_entry*>(object.relocs_ptr);
    for (unsigned i = 0; i < object.relocation_count; i++) {
        const Buffer& target = device.buffers.at(entries[i].target_handle);
        const uint64_t address = target.file_offset + entries[i].delta;
        memcpy(buffer.bytes + entries[i].offset, &address, sizeof address);
    }
}

// A buffer that the driver has not pinned gets its offset in the file as its GPU address.
void execute(const drm_i915_gem_execbuffer2& call) {
    auto* objects = reinterpret_cast<drm_i915_gem_exec_object2*>(call.buffers_ptr);
    AddressSpace memory;
    for (unsigned i = 0; i < call.buffer_count; i++) {
        const Buffer& buffer = device.buffers.at(objects[i].handle);
        if ((objects[i].flags & EXEC_OBJECT_PINNED) == 0) {
            objects[i].offset = buffer.file_offset;
        }
        relocate(objects[i]);
        memory[objects[i].offset & ADDRESS_MASK] = {buffer.bytes, buffer.size};
    }
    const unsigned batch = call.flags & I915_EXEC_BATCH_FIRST ? 0 : call.buffer_count - 1;
    device.submit((objects[batch].offset & ADDRESS_MASK) + call.batch_start_offset, memory);
}

}  // namespace

int i915_ioctl(unsigned number, void* argument) {
    switch (number) {
    case REQUEST(I915_GETPARAM): {
        auto& call = as<drm_i915_getparam>(argument);
        *call.value = parameter(call.param);
        return 0;
    }
    case REQUEST(I915_QUERY):
        query(as<drm_i915_query>(argument));
        return 0;
    case REQUEST(I915_GEM_GET_APERTURE):
        as<drm_i915_gem_get_aperture>(argument) = {1ull << 32, 1ull << 32};
        return 0;
    case REQUEST(I915_GEM_CREATE):
    case REQUEST(I915_GEM_CREATE_EXT): {
        auto& call = as<drm_i915_gem_create>(argument);
        call.handle = device.create_buffer(call.size);
        return 0;
    }
    case REQUEST(I915_GEM_USERPTR): {
        auto& call = as<drm_i915_gem_userptr>(argument);
        call.handle = device.create_buffer(call.user_size);
        device.buffers[call.handle].bytes = reinterpret_cast<uint8_t*>(call.user_ptr);
        return 0;
    }
    case REQUEST(I915_GEM_MMAP_OFFSET): {
        auto& call = as<drm_i915_gem_mmap_offset>(argument);
        call.offset = device.buffers.at(call.handle).file_offset;
        return 0;
    }
    case REQUEST(I915_GEM_SET_TILING): {
        auto& call = as<drm_i915_gem_set_tiling>(argument);
        device.buffers.at(call.handle).tiling = call.tiling_mode;
        call.swizzle_mode = 0;
        return 0;
    }
    case REQUEST(I915_GEM_GET_TILING): {
        auto& call = as<drm_i915_gem_get_tiling>(argument);
        call.tiling_mode = device.buffers.at(call.handle).tiling;
        return 0;
    }
    case REQUEST(I915_GEM_BUSY):
        as<drm_i915_gem_busy>(argument).busy = 0;
        return 0;
    case REQUEST(I915_GEM_MADVISE):
        as<drm_i915_gem_madvise>(argument).retained = 1;
        return 0;
    case REQUEST(I915_GEM_CONTEXT_CREATE):
        as<drm_i915_gem_context_create>(argument).ctx_id = device.new_id();
        return 0;
    case REQUEST(I915_GEM_VM_CREATE):
        as<drm_i915_gem_vm_control>(argument).vm_id = device.new_id();
        return 0;
    case REQUEST(I915_GEM_CONTEXT_GETPARAM):
        context_parameter(as<drm_i915_gem_context_param>(argument));
        return 0;
    case REQUEST(I915_GEM_EXECBUFFER2):
        execute(as<drm_i915_gem_execbuffer2>(argument));
        return 0;
    case REQUEST(I915_GEM_CONTEXT_SETPARAM):
    case REQUEST(I915_GEM_CONTEXT_DESTROY):
    case REQUEST(I915_GEM_VM_DESTROY):
    case REQUEST(I915_GEM_WAIT):
    case REQUEST(I915_GEM_SET_DOMAIN):
    case REQUEST(I915_GEM_SW_FINISH):
    case REQUEST(I915_GET_RESET_STATS):
    case REQUEST(I915_REG_READ):
        return 0;
    default:
        return ENOTTY;
    }
}
