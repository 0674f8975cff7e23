// The kernel interface of GPUs from Lunar Lake on.
#include <xe_drm.h>

#include <cerrno>

#include "device.h"

namespace {

AddressSpace bound;

// The id and revision, whether it has its own memory, the alignment, address bits and priority.
std::vector<uint64_t> configuration() {
    return {device.pci_id | 4u << 16, device.is_discrete(), 4096, 48, 2};
}

// Render, copy, video, enhance and compute.
std::vector<drm_xe_engine> engines() {
    std::vector<drm_xe_engine> engines(5);
    for (size_t i = 0; i < engines.size(); i++) {
        engines[i].instance.engine_class = i;
    }
    return engines;
}

// System memory, and a card's own.
std::vector<drm_xe_mem_region> regions() {
    std::vector<drm_xe_mem_region> regions(device.is_discrete() ? 2 : 1);
    for (size_t i = 0; i < regions.size(); i++) {
        regions[i].mem_class = i;
        regions[i].instance = i;
        regions[i].min_page_size = 4096;
        regions[i].total_size = 8ull << 30;
    }
    return regions;
}

std::vector<drm_xe_gt> tiles() {
    drm_xe_gt tile = {};
    tile.reference_clock = 19200000;
    tile.near_mem_regions = device.is_discrete() ? 2 : 1;
    tile.far_mem_regions = device.is_discrete() ? 1 : 0;
    return {tile};
}

// Each row is a key, a length and a value.
const uint32_t HARDWARE[][3] = {
    {1, 1, 2},   // slices
    {2, 1, 8},   // subslices
    {3, 1, 8},   // EUs in a subslice
    {15, 1, 8},  // threads in an EU
};

int query(drm_xe_device_query& call) {
    switch (call.query) {
    case DRM_XE_DEVICE_QUERY_CONFIG:
        reply_with_list<drm_xe_query_config>(call.size, call.data, configuration());
        return 0;
    case DRM_XE_DEVICE_QUERY_ENGINES:
        reply_with_list<drm_xe_query_engines>(call.size, call.data, engines());
        return 0;
    case DRM_XE_DEVICE_QUERY_MEM_REGIONS:
        reply_with_list<drm_xe_query_mem_regions>(call.size, call.data, regions());
        return 0;
    case DRM_XE_DEVICE_QUERY_GT_LIST:
        reply_with_list<drm_xe_query_gt_list>(call.size, call.data, tiles());
        return 0;
    case DRM_XE_DEVICE_QUERY_HWCONFIG:
        reply(call.size, call.data, HARDWARE, sizeof HARDWARE);
        return 0;
    default:
        return EINVAL;
    }
}

void bind(const drm_xe_vm_bind_op& operation) {
    const uint64_t address = operation.addr & ADDRESS_MASK;
    if (operation.op == DRM_XE_VM_BIND_OP_UNMAP) {
        bound.erase(address);
    } else if (operation.obj != 0) {
        bound[address] = {device.buffers.at(operation.obj).bytes, operation.range};
    } else {
        bound[address] = {reinterpret_cast<uint8_t*>(operation.userptr), operation.range};
    }
}

}  // namespace

int xe_ioctl(unsigned number, void* argument) {
    switch (number) {
    case REQUEST(XE_DEVICE_QUERY):
        return query(as<drm_xe_device_query>(argument));
    case REQUEST(XE_GEM_CREATE): {
        auto& call = as<drm_xe_gem_create>(argument);
        call.handle = device.create_buffer(call.size);
        return 0;
    }
    case REQUEST(XE_GEM_MMAP_OFFSET): {
        auto& call = as<drm_xe_gem_mmap_offset>(argument);
        call.offset = device.buffers.at(call.handle).file_offset;
        return 0;
    }
    case REQUEST(XE_VM_CREATE):
        as<drm_xe_vm_create>(argument).vm_id = device.new_id();
        return 0;
    case REQUEST(XE_EXEC_QUEUE_CREATE):
        as<drm_xe_exec_queue_create>(argument).exec_queue_id = device.new_id();
        return 0;
    case REQUEST(SYNCOBJ_CREATE):
        as<drm_syncobj_create>(argument).handle = device.new_id();
        return 0;
    case REQUEST(XE_VM_BIND):
        bind(as<drm_xe_vm_bind>(argument).bind);
        return 0;
    case REQUEST(XE_EXEC):
        device.submit(as<drm_xe_exec>(argument).address & ADDRESS_MASK, bound);
        return 0;
    case REQUEST(XE_VM_DESTROY):
    case REQUEST(XE_EXEC_QUEUE_DESTROY):
    case REQUEST(XE_EXEC_QUEUE_GET_PROPERTY):
    case REQUEST(SYNCOBJ_DESTROY):
    case REQUEST(SYNCOBJ_WAIT):
    case REQUEST(SYNCOBJ_RESET):
    case REQUEST(SYNCOBJ_TIMELINE_WAIT):
    case REQUEST(SYNCOBJ_TRANSFER):
        return 0;
    default:
        return ENOTTY;
    }
}
