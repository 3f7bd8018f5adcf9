#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = jostle_trials::shapes::check(bytes));
