// A fake Intel GPU in this process's memory. It executes nothing: a batch is complete as soon as
// it is submitted.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <vector>

// A buffer object: a range of the file that stands for the device.
struct Buffer {
    uint8_t* bytes;
    uint64_t size;
    uint64_t file_offset;
    uint32_t tiling;
};

struct Mapping {
    const uint8_t* bytes;
    uint64_t size;
};

// What the GPU can see, by GPU address.
using AddressSpace = std::map<uint64_t, Mapping>;
constexpr uint64_t ADDRESS_MASK = (1ull << 48) - 1;

struct Device {
    int file = -1;
    unsigned pci_id = 0;
    bool has_xe_interface = false;
    int submissions = 0;
    uint32_t last_id = 0;
    uint64_t file_end = 4096;
    std::map<uint32_t, Buffer> buffers;

    void open(unsigned id, bool xe_interface);
    bool is_discrete() const;
    uint32_t new_id() { return ++last_id; }
    // Returns the buffer's handle.
    uint32_t create_buffer(uint64_t size);
    void submit(uint64_t batch, const AddressSpace& memory);
};

extern Device device;

// The two kernel interfaces. Each returns 0 or an errno; ENOTTY is for a request that it lacks.
int i915_ioctl(unsigned number, void* argument);
int xe_ioctl(unsigned number, void* argument);

// A request's number, without the size that its macro also holds.
#define REQUEST(name) _IOC_NR(DRM_IOCTL_##name)

template <class T>
T& as(void* argument) {
    return *static_cast<T*>(argument);
}

// A query comes twice: with a length of 0 to learn the length, and then for the bytes.
template <class Length>
void reply(Length& length, uint64_t to, const void* bytes, size_t size) {
    if (length != 0) {
        memcpy(reinterpret_cast<void*>(to), bytes, size);
    }
    length = size;
}

// Most replies are a header that starts with a count, and then the items.
template <class Header, class Length, class Item>
void reply_with_list(Length& length, uint64_t to, const std::vector<Item>& items) {
    const uint32_t count = items.size();
    std::vector<uint8_t> bytes(sizeof(Header) + count * sizeof(Item));
    memcpy(bytes.data(), &count, sizeof count);
    memcpy(bytes.data() + sizeof(Header), items.data(), count * sizeof(Item));
    reply(length, to, bytes.data(), bytes.size());
}
