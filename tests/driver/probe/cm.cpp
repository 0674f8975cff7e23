// The C-for-Media runtime: loads objects, sets their kernels' arguments and launches them.
#include <cm_rt.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

#include "device.h"
#include "probe.h"

namespace {

// The kinds of input that are not plain values.
enum Kind {
    SAMPLER = 0x01,
    SURFACE = 0x02,
    LOCAL_SIZE = 0x08,
    GROUP_COUNT = 0x10,
    LOCAL_ID = 0x18,
    SCOREBOARD_SURFACE = 0x2a,
    PSEUDO = 0x80,
};

// The runtime, and what every launch uses.
struct Runtime {
    CmDevice* cm = nullptr;
    CmQueue* queue = nullptr;
    CmSurface2D* image = nullptr;
    CmSampler* sampler = nullptr;

    explicit Runtime(VADisplay display) {
        UINT version;
        // CreateCmDevice() would look for a device in /dev/dri.
        MUST(CreateCmDeviceEx(cm, version, display));
        MUST(cm->CreateQueue(queue));
        MUST(cm->CreateSurface2D(128, 64, CM_SURFACE_FORMAT_A8R8G8B8, image));
        const CM_SAMPLER_STATE state = {CM_TEXTURE_FILTER_TYPE_LINEAR,
                                        CM_TEXTURE_FILTER_TYPE_LINEAR, CM_TEXTURE_ADDRESS_CLAMP,
                                        CM_TEXTURE_ADDRESS_CLAMP, CM_TEXTURE_ADDRESS_CLAMP};
        MUST(cm->CreateSampler(state, sampler));
    }
};

// Runs `job` in a child, so that a crash is a verdict and the runtime stays as it was. Returns
// whether the job came to its end; if not, its verdict has been printed.
template <class Job>
bool in_child(Job job) {
    fflush(stdout);
    if (fork() == 0) {
        alarm(60);
        job();
        _exit(0);
    }
    int status = 0;
    wait(&status);
    if (WIFSIGNALED(status)) {
        printf("signal=%d\n", WTERMSIG(status));
        fflush(stdout);
    }
    return status == 0;
}

// The object ends at pages that cannot be read, so that a read past its end always crashes.
CmProgram* load(Runtime& runtime, const std::string& path) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string bytes = contents.str();
    const size_t room = (bytes.size() + 4095) / 4096 * 4096;
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    auto* area = static_cast<char*>(mmap(nullptr, room + (1ull << 33), PROT_NONE, flags, -1, 0));
    MUST(mprotect(area, room, PROT_READ | PROT_WRITE));
    void* object = memcpy(area + room - bytes.size(), bytes.data(), bytes.size());

    CmProgram* program = nullptr;
    // Without `nojitter` the runtime ignores the GEN binaries, and looks for a compiler.
    MUST(runtime.cm->LoadProgram(object, bytes.size(), program, "nojitter"));
    return program;
}

// An input of 4N bytes takes N indexes. One of under 4 bytes gets one, for the runtime to judge.
template <class Index, class Resource>
void set_indexes(CmKernel* kernel, int argument, int size, Resource* resource) {
    Index* index = nullptr;
    MUST(resource->GetIndex(index));
    std::string indexes;
    for (int i = 0; i < std::max(size / 4, 1); i++) {
        indexes.append(reinterpret_cast<char*>(index), sizeof *index);
    }
    MUST(kernel->SetKernelArg(argument, indexes.size(), indexes.data()));
}

void set_arguments(Runtime& runtime, CmKernel* kernel, std::istream& inputs) {
    int kind = 0;
    int size = 0;
    for (int argument = 0; inputs >> kind >> size && kind != PSEUDO; argument++) {
        if (kind == SURFACE || kind == SCOREBOARD_SURFACE) {
            set_indexes<SurfaceIndex>(kernel, argument, size, runtime.image);
        } else if (kind == SAMPLER) {
            set_indexes<SamplerIndex>(kernel, argument, size, runtime.sampler);
        } else if (kind != LOCAL_SIZE && kind != GROUP_COUNT && kind != LOCAL_ID) {
            const std::string value(size, '\1');
            MUST(kernel->SetKernelArg(argument, value.size(), value.data()));
        }
    }
}

void enqueue(Runtime& runtime, CmKernel* kernel, bool by_groups) {
    CmTask* task = nullptr;
    CmEvent* event = nullptr;
    MUST(runtime.cm->CreateTask(task));
    MUST(task->AddKernel(kernel));
    if (by_groups) {
        CmThreadGroupSpace* groups = nullptr;
        MUST(runtime.cm->CreateThreadGroupSpace(1, 1, 4, 2, groups));
        MUST(runtime.queue->EnqueueWithGroup(task, event, groups));
    } else {
        CmThreadSpace* threads = nullptr;
        MUST(runtime.cm->CreateThreadSpace(4, 2, threads));
        // A kernel with scoreboard inputs needs a pattern, and a thread space of its own.
        MUST(threads->SelectThreadDependencyPattern(CM_WAVEFRONT));
        MUST(kernel->SetThreadCount(8));
        MUST(kernel->AssociateThreadSpace(threads));
        MUST(runtime.queue->Enqueue(task, event));
    }
}

std::string from_hex(const std::string& digits) {
    std::string bytes;
    for (size_t at = 0; at < digits.size(); at += 2) {
        bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
    }
    return bytes;
}

// `description` is `groups` or `threads`, x and the name in hex, and each input's kind and size.
void launch(Runtime& runtime, CmProgram* program, const std::string& description) {
    std::istringstream words(description);
    std::string mode;
    std::string name;
    words >> mode >> name;
    CmKernel* kernel = nullptr;
    MUST(runtime.cm->CreateKernel(program, from_hex(name.substr(1)).c_str(), kernel));
    set_arguments(runtime, kernel, words);
    const int before = device.submissions;
    enqueue(runtime, kernel, mode == "groups");
    if (device.submissions == before) {
        conclude("nothing was submitted");
    }
}

// `line` is the object's path and then its launches, with tabs between.
void launch_object(Runtime& runtime, const std::string& line) {
    std::istringstream fields(line);
    std::string field;
    std::getline(fields, field, '\t');
    CmProgram* program = load(runtime, field);
    while (std::getline(fields, field, '\t')) {
        // No task ever completes, and the queue holds only a few.
        if (!in_child([&] { launch(runtime, program, field); })) {
            _exit(1);
        }
    }
    conclude("ok");
}

}  // namespace

void launch_objects(VADisplay display) {
    Runtime runtime(display);
    for (std::string line; std::getline(std::cin, line);) {
        in_child([&] { launch_object(runtime, line); });
    }
}

void fill_surface(VADisplay display) {
    Runtime runtime(display);
    CmEvent* event = nullptr;
    MUST(runtime.queue->EnqueueInitSurface2D(runtime.image, 0x12345678, event));
}
