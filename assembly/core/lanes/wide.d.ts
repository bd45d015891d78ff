// asconfig.json sets these for each build; this file is for editors.

/** The widest lane type: `v128` in the WASM back end, `f32` in the JS one. */
declare type Wide = v128;

/** Whether `Wide` is four lanes. */
declare const IS_WIDE: bool;
