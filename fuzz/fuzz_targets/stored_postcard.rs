#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| graze2d_fuzz::stored::postcard(bytes));
