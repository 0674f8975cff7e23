// Starts Intel's media driver on the fake device, and gives it one job.
#include <sys/resource.h>
#include <unistd.h>
#include <va/va_backend.h>
#include <va/va_drmcommon.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "device.h"
#include "probe.h"

extern "C" VADisplayContextP va_newDisplayContext();
extern "C" VADriverContextP va_newDriverContext(VADisplayContextP);

static const char USAGE[] =
    "usage: probe i915|xe PCI_ID COMMAND\n"
    "COMMAND is launch, fill, denoise, or blend TARGET SOURCE...\n";

void conclude(const char* verdict) {
    puts(verdict);
    fflush(stdout);
    _exit(strcmp(verdict, "ok") == 0 ? 0 : 1);
}

void must_succeed(int status, const char* call) {
    if (status != 0) {
        char verdict[100];
        const int name_length = strcspn(call, "(");
        snprintf(verdict, sizeof verdict, "%.*s=%d", name_length, call, status);
        conclude(verdict);
    }
}

static VAStatus name_driver(VADisplayContextP, char** names, unsigned* count) {
    names[0] = strdup("iHD");
    *count = 1;
    return VA_STATUS_SUCCESS;
}

// vaGetDisplayDRM() wants a character device, so the display is put together here.
static VADisplay start_driver() {
    static drm_state state;
    state.fd = device.file;
    state.auth_type = VA_DRM_AUTH_CUSTOM;

    VADisplayContextP display = va_newDisplayContext();
    display->vaIsValid = [](VADisplayContextP) { return 1; };
    display->vaGetDriverNames = name_driver;
    VADriverContextP driver = va_newDriverContext(display);
    driver->drm_state = &state;
    driver->display_type = VA_DISPLAY_DRM_RENDERNODES;

    vaSetInfoCallback(display, nullptr, nullptr);
    int major = 0;
    int minor = 0;
    MUST(vaInitialize(display, &major, &minor));
    return display;
}

int main(int argc, char** argv) {
    if (argc < 4) {
        fputs(USAGE, stderr);
        return 2;
    }
    // A damaged count makes the driver ask for gigabytes, and a crash is an expected verdict.
    const rlimit memory = {1 << 29, 1 << 29};
    const rlimit no_core = {0, 0};
    setrlimit(RLIMIT_DATA, &memory);
    setrlimit(RLIMIT_CORE, &no_core);
    alarm(300);  // Some jobs wait for a result, which never comes.
    device.open(strtoul(argv[2], nullptr, 16), std::string_view(argv[1]) == "xe");
    VADisplay display = start_driver();

    const std::string_view command = argv[3];
    if (command == "launch") {
        launch_objects(display);
        _exit(0);
    } else if (command == "fill") {
        fill_surface(display);
    } else if (command == "denoise") {
        denoise(display);
    } else if (command == "blend" && argc >= 6) {
        blend(display, argv[4], argc - 5, argv + 5);
    } else {
        fputs(USAGE, stderr);
        return 2;
    }
    conclude("ok");
}
