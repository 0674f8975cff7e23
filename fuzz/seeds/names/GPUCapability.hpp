class GPUCapability {
    enum Value : uint8_t {
        SupportedISA = 0, // a comment
        HasExplicitCO,
        /* another */ MaxVmcnt = 58,
        Count,
    };
};
