//! The position of every field. See [`Field::new`] for how a cell reads.

use super::field::{Field, columns, fields};

fields! {
    /// What all instructions have.
    Control {
        access_mode, mask_control, no_dependency_clear, no_dependency_check, channel_offset,
        thread_control, predicate, predicate_inversion, execution_size, condition_modifier,
        accumulator_write, saturation, flag_subregister, flag_register, dependency_marks,
        branch_control,
    }
}

pub static CONTROL: [Control; 6] = columns! { Control;
    //                  Gen7.5       same, ternary Gen8       Gen11      XeLP       XeHPC
    access_mode         "8"          "8"           "8"        ""         ""         "";
    mask_control        "9"          "9"           "34"       "34"       "31"       "31";
    no_dependency_clear "10"         "10"          "9"        "9"        ""         "";
    no_dependency_check "11"         "11"          "10"       "10"       ""         "";
    channel_offset      "47@2,12-13" "47@2,12-13"  "11-13@2"  "11-13@2"  "19-21@2"  "24-25@3";
    thread_control      "14-15"      "14-15"       "14-15"    "14-15"    "32"       "32";
    predicate           "16-19"      "16-19"       "16-19"    "16-19"    "24-27"    "26-27";
    predicate_inversion "20"         "20"          "20"       "20"       "28"       "28";
    execution_size      "21-23"      "21-23"       "21-23"    "21-23"    "16-18"    "18-20";
    condition_modifier  "24-27"      "24-27"       "24-27"    "24-27"    "92-95"    "92-95";
    accumulator_write   "28"         "28"          "28"       "28"       "33"       "";
    saturation          "31"         "31"          "31"       "31"       "34"       "34";
    flag_subregister    "89"         "33"          "32"       "32"       "22"       "21";
    flag_register       "90"         "34"          "33"       "33"       "23"       "22-23";
    dependency_marks    ""           ""            ""         ""         "8-15"     "8-17";
    branch_control      ""           ""            "28"       "28"       "33"       "33";
};

pub static BREAKPOINT: Field = Field::new("breakpoint", "30");

fields! {
    /// One operand.
    Place {
        /// 1 for a general register. A layout has this, its inverse or, if it is always 1, neither.
        register_file,
        architecture_file,
        /// 1 for an immediate.
        immediate,
        immediate_value,
        data_type,
        /// The type of an immediate, where it is not in `data_type`.
        immediate_type,
        indirect_addressing,
        register_number,
        /// A further bit of the register number, or of the address subregister.
        ninth_bit,
        ninth_bit_beside_immediate,
        /// In bytes.
        subregister,
        address_subregister,
        address_offset,
        vertical_stride,
        width,
        horizontal_stride,
        /// 1 if all channels take one element. Otherwise the destination decides the stride.
        scalar_region,
        source_modifier,
        /// The channel enable or the swizzle.
        selector,
        math_macro_register,
    }
}

impl Place {
    pub fn type_of_immediate(&self) -> &Field {
        if self.immediate_type.exists() { &self.immediate_type } else { &self.data_type }
    }
}

// Instructions with one or two sources.

pub const DESTINATION: [Place; 6] = columns! { Place;
    //                  Gen7.5  Align16   Gen8       Align16      XeLP    XeHPC
    register_file       "32-33" "32-33"   "35-36"    "35-36"      "50"    "50";
    data_type           "34-36" "34-36"   "37-40"    "37-40"      "36-39" "36-39";
    indirect_addressing "63"    "63"      "63"       "63"         "35"    "35";
    register_number     "53-60" "53-60"   "53-60"    "53-60"      "56-63" "56-63";
    subregister         "48-52" "52@4"    "48-52"    "52@4"       "51-55" "33,51-55";
    address_subregister "58-60" "58-60"   "57-60"    "57-60"      "60-63" "60-63";
    address_offset      "48-57" "52-57@4" "48-56,47" "52-56@4,47" "50-59" "33,50-59";
    horizontal_stride   "61-62" ""        "61-62"    ""           "48-49" "48-49";
    selector            ""      "48-51"   ""         "48-51"      ""      "";
    math_macro_register ""      ""        "48-51"    "48-51"      "51-54" "51-54";
};

pub const SOURCE0: [Place; 6] = columns! { Place;
    //                  Gen7.5   Align16       Gen8       Align16       XeLP     XeHPC
    register_file       "37"     "37"          "41"       "41"          "66"     "66";
    immediate           "38"     "38"          "42"       "42"          "46"     "46";
    immediate_value     "96-127" "96-127"      "96-127"   "96-127"      "96-127" "96-127";
    data_type           "39-41"  "39-41"       "43-46"    "43-46"       "40-43"  "40-43";
    indirect_addressing "79"     "79"          "79"       "79"          "80"     "80";
    register_number     "69-76"  "69-76"       "69-76"    "69-76"       "72-79"  "72-79";
    subregister         "64-68"  "68@4"        "64-68"    "68@4"        "67-71"  "87,67-71";
    address_subregister "74-76"  "74-76"       "73-76"    "73-76"       "76-79"  "76-79";
    address_offset      "64-73"  "68-73@4"     "64-72,95" "68-72@4,95"  "66-75"  "87,66-75";
    vertical_stride     "85-88"  "85-88"       "85-88"    "85-88"       "84-87"  "84-86";
    width               "82-84"  ""            "82-84"    ""            "81-83"  "81-83";
    horizontal_stride   "80-81"  ""            "80-81"    ""            "64-65"  "64-65";
    source_modifier     "77-78"  "77-78"       "77-78"    "77-78"       "44-45"  "44-45";
    selector            ""       "64-67,80-83" ""         "64-67,80-83" ""       "";
    math_macro_register ""       ""            "64-67"    "64-67"       "67-70"  "67-70";
};

pub const SOURCE1: [Place; 6] = columns! { Place;
    //                  Gen7.5    Align16         Gen8         Align16         XeLP      XeHPC
    register_file       "42"      "42"            "89"         "89"            "98"      "98";
    immediate           "43"      "43"            "90"         "90"            "47"      "47";
    immediate_value     "96-127"  "96-127"        "96-127"     "96-127"        "96-127"  "96-127";
    data_type           "44-46"   "44-46"         "91-94"      "91-94"         "88-91"   "88-91";
    indirect_addressing "111"     "111"           "111"        "111"           "112"     "112";
    register_number     "101-108" "101-108"       "101-108"    "101-108"       "104-111" "104-111";
    subregister         "96-100"  "100@4"         "96-100"     "100@4"         "99-103"  "99-103@1";
    address_subregister "106-108" "106-108"       "105-108"    "105-108"       "108-111" "108-111";
    address_offset      "96-105"  "100-105@4"     "96-104,121" "100-104@4,121" "98-107"  "98-107@1";
    vertical_stride     "117-120" "117-120"       "117-120"    "117-120"       "116-119" "116-118";
    width               "114-116" ""              "114-116"    ""              "113-115" "113-115";
    horizontal_stride   "112-113" ""              "112-113"    ""              "96-97"   "96-97";
    source_modifier     "109-110" "109-110"       "109-110"    "109-110"       "120-121" "120-121";
    selector            ""        "96-99,112-115" ""           "96-99,112-115" ""        "";
    math_macro_register ""        ""              "96-99"      "96-99"         "99-102"  "99-102";
};

/// An immediate of 64 bits, up to Gen11 and from Gen12 on.
pub static LONG_IMMEDIATE: [Field; 2] =
    [Field::new("immediate_value", "64-95,96-127"), Field::new("immediate_value", "96-127,64-95")];

// How Xe3P differs from XeHPC. Its ninth bits lie wherever each form had room.

pub const XE3P_DESTINATION: [Place; 5] = columns! { Place from DESTINATION[5];
    //                         unary   binary  math    shfl    mov
    data_type                  "36-39" "36-39" "36-39" "36-39" "36-39,47";
    indirect_addressing        "35"    "35"    ""      "35"    "35";
    ninth_bit                  "96"    "96"    "96"    "96"    "96";
    ninth_bit_beside_immediate "44"    "46"    "44"    "46"    "44";
};

pub const XE3P_SOURCE0: [Place; 5] = columns! { Place from SOURCE0[5];
    //                         unary   binary     math       shfl       mov
    immediate                  "46"    ""         "35"       ""         "46";
    data_type                  "40-43" "40-42,39" "40-42,39" "40-42,39" "40-43,98";
    immediate_type             ""      ""         ""         ""         "40-43";
    ninth_bit                  "97"    "97"       "97"       "97"       "97";
    ninth_bit_beside_immediate ""      "43"       "43"       "43"       "";
};

pub const XE3P_SOURCE1: [Place; 5] = columns! { Place from SOURCE1[5];
    //            unary binary     math       shfl         mov
    ninth_bit     ""    "122"      "122"      "122"        "";
    subregister   ""    "99-103@1" "99-103@1" "113,99-103" "";
    scalar_region ""    "116"      "116"      "116"        "";
};

// Instructions with three sources. Their types share the bit that says float or integer.

pub const TERNARY_DESTINATION: [Place; 6] = columns! { Place;
    //                  Gen7.5    Gen8      Gen10 Align1 XeLP      XeHP    XeHPC
    register_file       ""        ""        ""           "50"      "50"    "50";
    architecture_file   ""        ""        "36"         ""        ""      "";
    data_type           "44-45"   "46-48"   "46-48,35"   "36-39"   "36-39" "36-39";
    register_number     "56-63"   "56-63"   "56-63"      "56-63"   "56-63" "56-63";
    subregister         "53-55@2" "53-55@2" "54-55@3"    "54-55@3" "51-55" "51-55@1";
    horizontal_stride   ""        ""        "49"         "48"      "48"    "48";
    selector            "49-52"   "49-52"   ""           ""        ""      "";
    math_macro_register ""        "49-52"   "52-55"      "51-54"   "51-54" "51-54";
};

pub const TERNARY_SOURCE0: [Place; 5] = columns! { Place;
    //                  Gen7.5    Gen8         Gen10 Align1 XeLP       XeHPC
    register_file       ""        ""           ""           "66"       "66";
    immediate           ""        ""           "43"         "46"       "46";
    immediate_value     ""        ""           "67-82"      "64-79"    "64-79";
    data_type           "42-43"   "43-45"      "64-66,35"   "40-42,39" "40-42,39";
    register_number     "76-83"   "76-83"      "76-83"      "72-79"    "72-79";
    subregister         "73-75@2" "84@1,73-75" "71-75"      "67-71"    "67-71@1";
    vertical_stride     ""        ""           "67-68"      "35,43"    "35,43";
    horizontal_stride   ""        ""           "69-70"      "64-65"    "64-65";
    scalar_region       "64"      "64"         ""           ""         "";
    source_modifier     "36-37"   "37-38"      "37-38"      "44-45"    "44-45";
    selector            "65-72"   "65-72"      ""           ""         "";
    math_macro_register ""        "65-68"      "72-75"      "67-70"    "67-70";
};

// In Align16, the type of the second and third source only says whether a float is a half.
pub const TERNARY_SOURCE1: [Place; 5] = columns! { Place;
    //                  Gen7.5    Gen8          Gen10 Align1 XeLP       XeHPC
    register_file       ""        ""            ""           "98"       "98";
    architecture_file   ""        ""            "44"         ""         "";
    data_type           ""        "36"          "85-87,35"   "88-90,39" "88-90,39";
    register_number     "97-104"  "97-104"      "97-104"     "104-111"  "104-111";
    subregister         "94-96@2" "105@1,94-96" "92-96"      "99-103"   "99-103@1";
    vertical_stride     ""        ""            "88-89"      "83,91"    "83,91";
    horizontal_stride   ""        ""            "90-91"      "96-97"    "96-97";
    scalar_region       "85"      "85"          ""           ""         "";
    source_modifier     "38-39"   "39-40"       "39-40"      "86-87"    "86-87";
    selector            "86-93"   "86-93"       ""           ""         "";
    math_macro_register ""        "86-89"       "93-96"      "99-102"   "99-102";
};

pub const TERNARY_SOURCE2: [Place; 5] = columns! { Place;
    //                  Gen7.5      Gen8            Gen10 Align1 XeLP       XeHPC
    register_file       ""          ""              ""           "114"      "114";
    immediate           ""          ""              "45"         "47"       "47";
    immediate_value     ""          ""              "109-124"    "112-127"  "112-127";
    data_type           ""          "35"            "106-108,35" "80-82,39" "80-82,39";
    register_number     "118-125"   "118-125"       "118-125"    "120-127"  "120-127";
    subregister         "115-117@2" "126@1,115-117" "113-117"    "115-119"  "115-119@1";
    horizontal_stride   ""          ""              "111-112"    "112-113"  "112-113";
    scalar_region       "106"       "106"           ""           ""         "";
    source_modifier     "40-41"     "41-42"         "41-42"      "84-85"    "84-85";
    selector            "107-114"   "107-114"       ""           ""         "";
    math_macro_register ""          "107-110"       "114-117"    "115-118"  "115-118";
};

/// The ninth bits of the destination and the three sources.
pub const XE3P_TERNARY_NINTH_BITS: [&str; 4] = ["96", "97", "83", "91"];
pub const XE3P_TERNARY_SCALAR_REGION: Field = Field::new("region", "49");

/// The two further sources of `bdpas`.
pub static SCALES: [Place; 2] = columns! { Place;
    register_file   "35"                     "34";
    data_type       "48-49"                  "48-49";
    register_number "47,64-65,92-95,112-113" "43-46,115-119";
    subregister     "102-103@4"              "99-101@3";
};

/// The types of the two factors of `dpas`, which may be smaller than a byte.
pub static PRECISIONS: [Field; 2] =
    [Field::new("data_type", "86-90,39"), Field::new("data_type", "84-85,80-82,39")];

fields! {
    /// The subfunctions that do not lie in the condition modifier's bits.
    Functions {
        truth_table, boolean_condition, systolic_depth, repeat_count, long_repeat_count, forwarding,
        lfsr_function, shuffle_function, downscale_source, downscale_destination, downscale_mode,
        rounding,
    }
}

pub static FUNCTIONS: [Functions; 1] = columns! { Functions;
    truth_table           "84-87,92-95";
    boolean_condition     "44-45";
    systolic_depth        "48-49";
    repeat_count          "43-45";
    long_repeat_count     "35";
    forwarding            "33";
    lfsr_function         "92-93";
    shuffle_function      "92-94";
    downscale_source      "86,94";
    downscale_destination "84-85";
    downscale_mode        "92-93";
    rounding              "87";
};

// Sends.

pub const SEND_DESTINATION: [Place; 6] = columns! { Place;
    //                  Gen7.5  Gen8       sends        XeLP    sendg   sendgx
    register_file       "32-33" "35-36"    "35"         "50"    "33"    "";
    data_type           "34-36" "37-40"    "37-40"      ""      ""      "";
    indirect_addressing "63"    "63"       "63"         ""      ""      "";
    register_number     "53-60" "53-60"    "53-60"      "56-63" "56-63" "56-63,33";
    address_subregister "58-60" "57-60"    "57-60"      ""      ""      "";
    address_offset      "48-57" "48-56,47" "52-56@4,62" ""      ""      "";
    horizontal_stride   "61-62" "61-62"    ""           ""      ""      "";
};

pub const SEND_SOURCE0: [Place; 6] = columns! { Place;
    //                  Gen7.5  Gen8       Gen9         sends        XeLP    sendgx
    register_file       "37-38" "41-42"    "41-42"      ""           "66"    "";
    data_type           "39-41" "43-46"    "43-46"      ""           ""      "";
    indirect_addressing "79"    "79"       "79"         "79"         ""      "";
    register_number     "69-76" "69-76"    "69-76"      "69-76"      "72-79" "72-79,66";
    address_subregister "74-76" "73-76"    "73-76"      "73-76"      ""      "";
    address_offset      "64-73" "64-72,95" "68-72@4,95" "68-72@4,78" ""      "";
};

pub const SEND_SOURCE1: [Place; 4] = columns! { Place;
    //              none sends   XeLP      sendgx
    register_file   ""   "36"    "98"      "";
    register_number ""   "44-51" "104-111" "104-111,98";
};

/// The byte of `s0` where the list of a gathering send starts. It takes the second length's place.
pub static GATHER_OFFSET: Field = Field::new("subregister", "99-103@1");

fields! {
    /// What a send has beside its operands.
    Message {
        end_of_thread,
        /// 3 for an immediate, and 0 for a register. A layout has this or the next.
        descriptor_file,
        descriptor_in_register,
        /// The number of `a0`.
        descriptor_register,
        descriptor,
        extended_descriptor_in_register,
        extended_descriptor,
        extended_descriptor_subregister,
        extended_descriptor_offset,
        bindless_offset,
        coarse_pixel_shading,
        second_length,
        no_source_dependency,
        serialization,
    }
}

pub static GEN_MESSAGE: [Message; 4] = columns! { Message;
    //                              Gen7.5    Gen8      Gen9      sends
    end_of_thread                   "127"     "127"     "127"     "127";
    descriptor_file                 "42-43"   "89-90"   "89-90"   "";
    descriptor_in_register          ""        ""        ""        "77";
    descriptor_register             "101-108" "101-108" "101-108" "";
    descriptor                      "96-124"  "96-126"  "96-126"  "96-126";
    extended_descriptor_in_register ""        ""        ""        "61";
    extended_descriptor             "24-27"   "24-27"   "24-27,64-67@16,80-83,85-88,91-94"
                                                                  "24-27,64-67@6,80-95@16";
    extended_descriptor_subregister ""        ""        ""        "80-82";
    no_source_dependency            ""        ""        "28"      "28";
};

const XE_MESSAGE_BASE: Message = {
    let [message] = columns! { Message;
        end_of_thread                   "34";
        descriptor_in_register          "48";
        descriptor                      "81-91,113-121,51-55,67-71,122-123";
        extended_descriptor_in_register "49";
    };
    message
};

pub static XE_MESSAGE: [Message; 6] = columns! { Message from XE_MESSAGE_BASE;
    //                              XeLP    XeHP     XeHPG    XeHPC    Xe2      Xe3P
    extended_descriptor_subregister "40-42" "40-42"  "40-42"  "40-42"  "40-42"  "40-42,33";
    bindless_offset                 ""      "39"     "39"     "39"     "39"     "39";
    coarse_pixel_shading            ""      "35"     "35"     "35"     ""       "";
    second_length                   ""      "99-103" "99-103" "99-103" "99-103" "99-103";
    serialization                   "33"    "33"     "33"     ""       ""       "";
    extended_descriptor             "99-103@6,35-47,64-65,96-97,124-127"
                                            "99-103@6,35-47,64-65,96-97,124-127"
                                                     "35-47@11,64-65,96-97,124-127"
                                                              "35-47@11,64-65,96-97,124-127"
                                                                       "35-47@11,64-65,96-97,124-127"
                                                                                "35-47@11,64-65,96-97,124-127";
    extended_descriptor_offset      ""      ""       ""       ""       "35-38@11,43-47@19,64-65,96-97,124-127"
                                                                                "35-38@11,43-47@19,64-65,96-97,124-127";
};

/// `ugm` is always bindless from Xe2 on, so that bit belongs to the offset.
pub static UGM_EXTENDED_OFFSET: Field =
    Field::new("extended_descriptor_offset", "35-39@11,43-47@19,64-65,96-97,124-127");

fields! {
    /// What `sendg` has beside its operands.
    LongMessage {
        end_of_thread, descriptor, descriptor_beside_two_others, first_length, second_length,
        has_first_indirect, first_indirect_descriptor, has_second_indirect, second_indirect_descriptor,
    }
}

pub static LONG_MESSAGE: [LongMessage; 1] = columns! { LongMessage;
    end_of_thread                "32";
    descriptor                   "112-127,80-91,96-97,64-65,48-55,36-42";
    descriptor_beside_two_others "112-127,80-91,96-97,64-65,48-55,36-37";
    first_length                 "67-71";
    second_length                "99-103";
    has_first_indirect           "34";
    first_indirect_descriptor    "43-45@3";
    has_second_indirect          "35";
    second_indirect_descriptor   "38-40@3";
};

// Jumps. Up to Gen11 their registers lie where those of other instructions do.

pub const JUMP_DESTINATION: [Place; 3] = columns! { Place;
    //              XeLP    XeHPC     Xe3P
    register_file   "50"    "50"      "50";
    register_number "56-63" "56-63"   "56-63,44";
    subregister     "51-55" "51-55@1" "51-55@1";
};

pub const JUMP_SOURCE: [Place; 3] = columns! { Place;
    //              XeLP    XeHPC     Xe3P
    register_file   "66"    "66"      "66";
    immediate       "46"    "46"      "46";
    register_number "72-79" "72-79"   "72-79,45";
    subregister     "67-71" "67-71@1" "67-71@1";
};

/// From Gen12 on, 1 if the jump has a UIP.
pub static HAS_SECOND_TARGET: Field = Field::new("second_target", "47");

/// The JIP and the UIP, in bytes.
pub static TARGETS: [Field; 2] = [Field::new("target", "96-127"), Field::new("target", "64-95")];
/// Gen7.5 counts in units of 8 bytes, except for `jmpi` and calls.
pub static GEN7_BRANCH_TARGETS: [Field; 2] =
    [Field::new("target", "96-127@3"), Field::new("target", "64-95@3")];
pub static GEN7_STRUCTURED_TARGETS: [Field; 2] =
    [Field::new("target", "96-111@3"), Field::new("target", "112-127@3")];
