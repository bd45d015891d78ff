/** The widest lane type of a build: `v128` with SIMD, `f32` without. asconfig.json sets it; this line is for editors. */
declare type Wide = v128;
