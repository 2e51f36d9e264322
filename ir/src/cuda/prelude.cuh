typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef __int128 i128;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef unsigned __int128 u128;
typedef float f32;
typedef double f64;

#define CUPORT_INLINE static __device__ __forceinline__

namespace cuport {

// `at` is `offset` bytes into an allocation of `length` bytes, whose address is `skew` modulo 16.
struct Pointer { char* at; i64 offset; u64 length; u32 slot; u32 skew; };

// The 32-bit indexes from `first` to `first + span` are valid, if `any` is.
struct Window { u32 first; u32 span; u32 any; };

// Device memory that the host only ever clears.
struct Control { u32 has_fault; u32 unused[3]; ulonglong2 slots[SLOT_CACHE]; u64 ring_head; };

// Host memory. Word 0 of a fault or of a record in the ring is written last.
struct Mailbox { u64 fault[8]; u64 ring_tail; u64 unused[7]; u64 ring[RING_WORDS]; };

struct Context { Control* control; volatile Mailbox* mailbox; const ulonglong2* slots; u32 kernel; u32 stack_bytes; };

// The first fault of a thread; `site` is 0 until there is one. Each site says which fields it sets.
struct Fault { u32 site; u32 narrow; i64 index; u64 length; };

CUPORT_INLINE Pointer whole(char* at, u64 length, u32 slot) { return Pointer{at, 0, length, slot, 0}; }

CUPORT_INLINE Pointer moved(Pointer p, u64 bytes) {
    return Pointer{p.at + (i64)bytes, (i64)((u64)p.offset + bytes), p.length, p.slot, p.skew};
}

// Tells of alignment through a type. An assumption about the pointer would rule out read-only loads.
template <class T, u32 ALIGN> struct alignas(ALIGN) Aligned { T value; };

CUPORT_INLINE i64 clamp(i64 x, i64 low, i64 high) { return x < low ? low : x > high ? high : x; }

CUPORT_INLINE u64 address(Pointer p) {
    return p.slot == 0 ? (u64)p.offset : ((u64)p.slot << OFFSET_BITS) + (u64)(BIAS + clamp(p.offset, -BIAS, BIAS - 1));
}

CUPORT_INLINE Pointer nowhere(u64 address) {
    u32 slot = (u32)(address >> OFFSET_BITS);
    return Pointer{nullptr, slot == 0 ? (i64)address : (i64)(address & (2 * BIAS - 1)) - BIAS, 0, slot, 0};
}

CUPORT_INLINE Pointer within(Pointer p, char* base, u64 length, u32 skew) {
    return Pointer{base + p.offset, p.offset, length, p.slot, skew};
}

// An entry is a base, then the slot above the length. The device caches the host's table.
// Each entry moves in one instruction, so that its halves belong together.
CUPORT_INLINE Pointer look_up(const Context& context, Pointer p) {
    if (p.slot - 1 >= DEVICE_SLOTS - 1) return p;
    ulonglong2* cached = &context.control->slots[p.slot % SLOT_CACHE];
    u64 base, tag;
    asm("ld.global.v2.u64 {%0, %1}, [%2];" : "=l"(base), "=l"(tag) : "l"(cached));
    if ((u32)(tag >> OFFSET_BITS) != p.slot || base == 0) {
        asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];" : "=l"(base), "=l"(tag) : "l"(context.slots + p.slot));
        if ((u32)(tag >> OFFSET_BITS) != p.slot) return p;
        asm volatile("st.global.v2.u64 [%0], {%1, %2};" : : "l"(cached), "l"(base), "l"(tag));
    }
    return within(p, (char*)base, tag & (2 * BIAS - 1), (u32)base & 15);
}

template <u32 ALIGN> CUPORT_INLINE bool is_aligned(Pointer p) { return (((u32)p.offset + p.skew) & (ALIGN - 1)) == 0; }

template <u64 SIZE, u32 ALIGN> CUPORT_INLINE bool is_valid(Pointer p) {
    return ((u64)p.offset < (p.length >= SIZE ? p.length - SIZE + 1 : 0)) & is_aligned<ALIGN>(p);
}

template <i64 SIZE> CUPORT_INLINE i64 floor_divide(i64 x) { return (x < 0 ? x - (SIZE - 1) : x) / SIZE; }

template <i64 SIZE, u32 ALIGN, bool SIGNED> CUPORT_INLINE Window window(Pointer p) {
    const i64 low = SIGNED ? -(1ll << 31) : 0, high = low + 0xffffffffll;
    i64 offset = clamp(p.offset, -(1ll << 62), 1ll << 62);
    i64 first = -floor_divide<SIZE>(offset), last = floor_divide<SIZE>((i64)p.length - offset) - 1;
    first = first < low ? low : first;
    last = last > high ? high : last;
    return Window{(u32)first, (u32)(last - first), (u32)((first <= last) & is_aligned<ALIGN>(p))};
}

// Checks select rather than branch, so that loads still overlap.
CUPORT_INLINE bool check(Fault& f, u32 site, bool ok) {
    f.site = !ok & (f.site == 0) ? site : f.site;
    return ok;
}

CUPORT_INLINE bool check_narrow(Fault& f, u32 site, bool ok, u32 index) {
    f.narrow = !ok & (f.site == 0) ? index : f.narrow;
    return check(f, site, ok);
}

CUPORT_INLINE bool check_wide(Fault& f, u32 site, bool ok, i64 index) {
    f.index = !ok & (f.site == 0) ? index : f.index;
    return check(f, site, ok);
}

CUPORT_INLINE u64 extent(Pointer p) { return (u64)p.slot << OFFSET_BITS | p.length; }

CUPORT_INLINE bool check_pointer(Fault& f, u32 site, bool ok, Pointer p) {
    f.length = !ok & (f.site == 0) ? extent(p) : f.length;
    return check_wide(f, site, ok, p.offset);
}

CUPORT_INLINE bool covers(Window w, u32 index) { return (index - w.first <= w.span) & (w.any != 0); }

// The same for a window that is known to start at 0 and to end before 2^31.
CUPORT_INLINE bool covers_from_zero(Window w, u32 index) { return index <= w.span; }

// How far a counter gets from `first`. It moves by `step` in DIRECTION while it is at least SHORT_BY from `bound`.
struct Travel { i64 distance; bool is_known; };

template <class T, int DIRECTION, int SHORT_BY> CUPORT_INLINE Travel travel(T first, T bound, T step, bool is_before_test) {
    i64 last = (i64)bound - DIRECTION * SHORT_BY, beyond = last + DIRECTION * (i64)step;
    i64 distance = (is_before_test ? beyond : last) - first;
    return Travel{DIRECTION * distance > 0 ? distance : 0, (step > 0) & (beyond == (T)beyond)};
}

// The indexes at the two ends of that way, if none between them wraps.
struct Sweep { i64 first; i64 last; bool is_known; };

template <class T> CUPORT_INLINE Sweep sweep(T first, i32 slope, Travel way) {
    i64 last = (i64)((u64)(i64)first + (u64)(i64)slope * (u64)way.distance);
    return Sweep{first, last, way.is_known & (last == (T)last)};
}

template <u64 SIZE, u32 ALIGN> CUPORT_INLINE bool reaches(Pointer p, Sweep s) {
    return s.is_known & is_valid<SIZE, ALIGN>(moved(p, s.first * SIZE)) & is_valid<SIZE, ALIGN>(moved(p, s.last * SIZE));
}

CUPORT_INLINE bool holds(u64 length, Sweep s) { return s.is_known & ((u64)s.first < length) & ((u64)s.last < length); }

// Fills in the fault of an index that was `bytes` from `p`.
CUPORT_INLINE void widen(Fault& f, Pointer p, i64 bytes) {
    f.index = p.offset + bytes;
    f.length = extent(p);
}

// Whether this thread is the one to publish its fault.
CUPORT_INLINE bool claim(const Context& context) { return atomicExch(&context.control->has_fault, 1) == 0; }

CUPORT_INLINE void publish(const Context& context, Fault f) {
    volatile u64* record = context.mailbox->fault;
    record[1] = f.narrow;
    record[2] = (u64)f.index;
    record[3] = f.length;
    record[4] = (u64)blockIdx.x << 32 | blockIdx.y << 16 | blockIdx.z;
    record[5] = (u64)threadIdx.x << 32 | threadIdx.y << 16 | threadIdx.z;
    __threadfence_system();
    record[0] = (u64)context.kernel << 32 | f.site;
}

// A thread that has ended counts as arrived at every barrier. The compiler must not learn that this never returns:
// it would merge all such exits, and the lanes that leave a loop would wait for each other there instead of after it.
CUPORT_INLINE void end_thread() { asm volatile("exit;" ::: "memory"); }

CUPORT_INLINE bool another_has_faulted(const Context& context, u32& rounds) {
    return ++rounds % 1024 == 0 && *(volatile u32*)&context.control->has_fault != 0;
}

// Knowing that a failed load is 0, the optimiser would move a product into the load's branch, away from its sum.
CUPORT_INLINE u32 hidden_zero() {
    u32 zero;
    asm("mov.b32 %0, 0;" : "=r"(zero));
    return zero;
}

template <class T> CUPORT_INLINE T filled(u32 word) {
    u32 words[sizeof(T) / 4];
#pragma unroll
    for (u32 n = 0; n < sizeof(T) / 4; n++) words[n] = word;
    T value;
    memcpy(&value, words, sizeof(T));
    return value;
}

CUPORT_INLINE u32 stack_position() {
    char marker;
    return (u32)__cvta_generic_to_local(&marker);
}

CUPORT_INLINE u32 dynamic_shared_bytes() {
    u32 bytes;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
    return bytes;
}

CUPORT_INLINE void assume_block_shape() {
    __builtin_assume(threadIdx.x < blockDim.x);
    __builtin_assume(threadIdx.y < blockDim.y);
    __builtin_assume(threadIdx.z < blockDim.z);
}

template <class Word> CUPORT_INLINE void clear(char* shared, u32 words) {
    u32 first = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
#pragma unroll 1
    for (u32 n = first; n < words; n += blockDim.x * blockDim.y * blockDim.z) ((Word*)shared)[n] = Word{};
}

template <class Word, u32 WORDS> CUPORT_INLINE void clear_fixed(char* shared) {
#ifdef blockDim
    u32 first = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
#pragma unroll 8
    for (u32 n = 0; n < WORDS; n += BLOCK_THREADS) if (first + n < WORDS) ((Word*)shared)[first + n] = Word{};
#else
    clear<Word>(shared, WORDS);
#endif
}

// A dangling pointer may have overwritten the length, so the end of the arena bounds it too.
CUPORT_INLINE Pointer in_arena(Pointer p, char* arena, u32 arena_bytes, u32 start) {
    u32 length = *(u32*)(arena + start - 4);
    return within(p, arena + start, length < arena_bytes - start ? length : arena_bytes - start, 0);
}

// The `Local`s of one call of a recursive function.
struct Frame {
    u32& top;
    u32 start;
    __device__ __forceinline__ ~Frame() { top = start; }
};

template <class S, class U> CUPORT_INLINE S divide(Fault& f, u32 site, S a, S b) {
    b = check(f, site, b != 0) ? b : (S)1;
    return (S)-1 < 0 && b == (S)-1 ? (S)((U)0 - (U)a) : (S)(a / b);
}

template <class S, class U> CUPORT_INLINE S remainder(Fault& f, u32 site, S a, S b) {
    b = check(f, site, b != 0) ? b : (S)1;
    return (S)-1 < 0 && b == (S)-1 ? (S)0 : (S)(a % b);
}

// Rust's cast to an integer from `low` to `high`, whose end lies at the float `limit`.
template <class I, class F> CUPORT_INLINE I saturate(F x, I low, I high, F limit) {
    return x != x ? (I)0 : x >= limit ? high : x <= (F)low ? low : (I)x;
}

struct Record { volatile u64* ring; u64 start; u64 next; };

static __device__ __noinline__ u64 reserve(Control* control, volatile Mailbox* mailbox, u64 words) {
    u64 start = atomicAdd(&control->ring_head, words);
    while (start + words > mailbox->ring_tail + RING_WORDS) __nanosleep(1000000);
    return start;
}

CUPORT_INLINE Record begin_record(const Context& context, u64 words) {
    u64 start = reserve(context.control, context.mailbox, words + 1);
    return Record{context.mailbox->ring, start, start + 1};
}

CUPORT_INLINE void put(Record& r, u64 word) { r.ring[r.next++ % RING_WORDS] = word; }

CUPORT_INLINE u64 text_length(Pointer p) {
    u64 n = 0;
#pragma unroll 1
    while (n < MAX_TEXT && is_valid<1, 1>(p) && (u64)p.offset + n < p.length && p.at[n] != 0) n++;
    return n;
}

CUPORT_INLINE void put_text(Record& r, Pointer p, u64 length) {
    put(r, length);
    u64 word = 0;
#pragma unroll 1
    for (u64 n = 0; n < length; n++) {
        word |= (u64)(u8)p.at[n] << n % 8 * 8;
        if (n % 8 == 7 || n + 1 == length) {
            put(r, word);
            word = 0;
        }
    }
}

CUPORT_INLINE void end_record(const Context& context, Record& r, u32 site) {
    __threadfence_system();
    r.ring[r.start % RING_WORDS] = (u64)context.kernel << 40 | (u64)site << 20 | (r.next - r.start);
}

}  // namespace cuport
