//! The compiler flags that cuport knows, by spelling.

/// What a flag with a value is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Valued {
    Define,
    Undefine,
    IncludeFolder,
    SystemFolder,
    PreInclude,
    Standard,
    Language,
    Architecture,
    GenerateCode,
    DefaultStream,
    HostOptions,
    OptionsFile,
    Fmad,
    Ftz,
    PreciseDivision,
    PreciseSqrt,
    /// It does not change what the program computes.
    Harmless,
}

/// Flags written `FLAG VALUE` or `FLAG=VALUE`.
const VALUED: &[(Valued, &str)] = &[
    (Valued::Define, "-D --define-macro"),
    (Valued::Undefine, "-U --undefine-macro"),
    (Valued::IncludeFolder, "-I --include-path -iquote"),
    (Valued::SystemFolder, "-isystem --system-include -idirafter"),
    (Valued::PreInclude, "-include --pre-include"),
    (Valued::Standard, "-std --std"),
    (Valued::Language, "-x --x"),
    (Valued::Architecture, "-arch --gpu-architecture --cuda-gpu-arch --offload-arch"),
    (Valued::GenerateCode, "-gencode --generate-code"),
    (Valued::DefaultStream, "-default-stream --default-stream"),
    (Valued::HostOptions, "-Xcompiler --compiler-options"),
    (Valued::OptionsFile, "-optf --options-file"),
    (Valued::Fmad, "-fmad --fmad"),
    (Valued::Ftz, "-ftz --ftz"),
    (Valued::PreciseDivision, "-prec-div --prec-div"),
    (Valued::PreciseSqrt, "-prec-sqrt --prec-sqrt"),
    (
        Valued::Harmless,
        "-o --output-file -odir --output-directory -l --library -L --library-path --optimize -MF -MT -MQ \
         --dependency-output --dependency-target-name -ccbin --compiler-bindir -cudart --cudart -cudadevrt \
         --cudadevrt -code --gpu-code -rdc --relocatable-device-code -maxrregcount --maxrregcount -Xptxas \
         --ptxas-options -Xlinker --linker-options -Xnvlink --nvlink-options -Xcudafe -Xfatbin -t --threads \
         -keep-dir --keep-dir -diag-suppress --diag-suppress -diag-warn --diag-warn -diag-error --diag-error \
         -dopt --dopt --Werror -ftemplate-backtrace-limit --cuda-path -split-compile --split-compile \
         -compress-mode --compress-mode -static-global-template-stub --static-global-template-stub \
         -device-entity-has-hidden-visibility --device-entity-has-hidden-visibility",
    ),
];

/// Flags whose value may follow with nothing between.
const JOINED: &[(Valued, &str)] = &[
    (Valued::Define, "-D"),
    (Valued::Undefine, "-U"),
    (Valued::IncludeFolder, "-I"),
    (Valued::SystemFolder, "-isystem"),
];

/// Flags that change how the program is built, not what it computes.
const HARMLESS: &str = "-c --compile -dc --device-c -dw --device-w -dlink --device-link -G --device-debug -g -g0 -g1 \
    -g2 -g3 -ggdb --debug -pg --profile -lineinfo --generate-line-info -w --disable-warnings -v --verbose -m64 --m64 \
    -MD -MMD -MP -shared --shared -keep --keep -save-temps --save-temps -res-usage --resource-usage -src-in-ptx \
    --source-in-ptx -dlto --dlink-time-opt -restrict --restrict -extended-lambda --extended-lambda \
    -expt-extended-lambda --expt-extended-lambda -expt-relaxed-constexpr --expt-relaxed-constexpr \
    -extra-device-vectorization --extra-device-vectorization -allow-unsupported-compiler \
    --allow-unsupported-compiler -forward-unknown-to-host-compiler --forward-unknown-to-host-compiler \
    -forward-unknown-to-host-linker --forward-unknown-to-host-linker -forward-unknown-opts -pthread -pipe \
    -pedantic -rdynamic -fPIC -fpic -fPIE -fpie -fpermissive -fexceptions -fwrapv -fsigned-char -ffast-math \
    -funroll-loops -ftree-vectorize -fstrict-aliasing -fno-strict-aliasing -fomit-frame-pointer \
    -fno-omit-frame-pointer -ffunction-sections -fdata-sections -mfma -mf16c -mbmi -mbmi2 -mpopcnt \
    -ffat-lto-objects -fno-fat-lto-objects -fno-lto -fno-plt -fno-rtti -frtti -fcommon -fno-common -fno-inline \
    -finline-functions -fno-math-errno -fno-trapping-math -fno-semantic-interposition -fopenmp-simd -fcolor-diagnostics \
    -fasynchronous-unwind-tables -funwind-tables -fstack-clash-protection -fno-stack-protector -fno-builtin -ggdb3 \
    -gsplit-dwarf -gline-tables-only --coverage -ftest-coverage -fprofile-arcs -pedantic-errors -pie -no-pie -s \
    -use-local-env --use-local-env -err-no --display-error-number -no-compress --no-compress";

/// Likewise, whatever follows.
const HARMLESS_PREFIXES: &str = "-O -W --W -l -L -march= -mtune= -msse -mavx -flto -fvisibility -fdiagnostics- -fstack-protector -fmessage-length \
    -static -gdwarf -fsanitize -fno-sanitize -fcf-protection -fdebug-prefix-map= -fuse-ld= -fmax-errors= -ferror-limit= -mcmodel= \
    -ffp-contract=off";

/// The flag that `word` spells, with its value if the word holds it.
pub fn valued(word: &str) -> Option<(Valued, Option<&str>)> {
    let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
    let named = VALUED.iter().find(|(_, names)| names.split_whitespace().any(|known| known == name));
    named
        .map(|&(flag, _)| (flag, value))
        .or_else(|| JOINED.iter().find_map(|&(flag, prefix)| Some((flag, Some(word.strip_prefix(prefix)?)))))
}

/// Whether `word` is a flag to ignore that takes no further word.
pub fn is_harmless(word: &str) -> bool {
    HARMLESS.split_whitespace().any(|known| known == word)
        || HARMLESS_PREFIXES.split_whitespace().any(|prefix| word.starts_with(prefix))
}
