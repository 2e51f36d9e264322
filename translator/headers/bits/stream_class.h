/* One class is ios_base, ios, istream, ostream and iostream, which spares ports the virtual bases. */
#pragma once
#include <string>

namespace std {
typedef long streamsize;
typedef long streamoff;
typedef long streampos;

class ios;
class RUST("IoStream") streambuf;

struct RUST("Manipulator") __manipulator {
    RUST("$p0.put($self)") ios &operator()(ios &) const;

private:
    int kind_, value_, mask_;
};

class RUST("IoStream") ios {
    long width_, precision_, last_count_;
    void *buffer_;
    int descriptor_, flags_, state_;
    char fill_, throwing_states_;

protected:
    RUST("IoStream::closed()") ios();
    RUST("IoStream::take($p0)") ios(ios &&);

public:
    RUST("IoStream::through($0)") explicit ios(streambuf *);
    typedef int fmtflags, iostate, openmode, seekdir;
    typedef long pos_type, off_type;
    typedef int int_type;
    typedef char char_type;
    typedef char_traits<char> traits_type;
    static constexpr int boolalpha = 1, dec = 2, fixed = 4, hex = 8, internal = 16, left = 32, oct = 64,
                         right = 128, scientific = 256, showbase = 512, showpoint = 1024, showpos = 2048,
                         skipws = 4096, unitbuf = 8192, uppercase = 16384;
    static constexpr int adjustfield = 176, basefield = 74, floatfield = 260;
    static constexpr int goodbit = 0, badbit = 1, eofbit = 2, failbit = 4;
    static constexpr int app = 1, ate = 2, binary = 4, in = 8, out = 16, trunc = 32;
    static constexpr int beg = 0, cur = 1, end = 2;

    RUST("") ~ios();
    static bool sync_with_stdio(bool = true) { return true; }

    RUST("!$this.fail()") explicit operator bool() const;
    RUST("$this.fail()") bool operator!() const;
    RUST("$this.fail()") bool fail() const;
    RUST("$this.good()") bool good() const;
    RUST("$this.eof()") bool eof() const;
    RUST("$this.bad()") bool bad() const;
    RUST("$this.rdstate()") int rdstate() const;
    RUST("$this.clear($0)") void clear(int = 0);
    RUST("$this.setstate($0)") void setstate(int);
    RUST("$this.exceptions()") int exceptions() const;
    RUST("$this.set_exceptions($0)") void exceptions(int);
    struct failure : runtime_error { explicit failure(const string &message) : runtime_error(message + ": iostream error") {} };
    ios *tie(ios *) { return nullptr; }
    template <class Locale> Locale imbue(const Locale &classic) { return classic; }
    char widen(char character) const { return character; }

    RUST("$this.flags()") int flags() const;
    RUST("$this.setf($0, -1)") int flags(int);
    RUST("$this.setf($0, 0)") int setf(int);
    RUST("$this.setf_within($0, $1)") int setf(int, int);
    RUST("$this.unsetf($0)") void unsetf(int);
    RUST("$this.precision()") long precision() const;
    RUST("$this.set_precision($0)") long precision(long);
    RUST("$this.width()") long width() const;
    RUST("$this.set_width($0)") long width(long);
    RUST("$this.fill()") char fill() const;
    RUST("$this.set_fill($0)") char fill(char);
    ios &copyfmt(const ios &other) {
        flags(other.flags()), precision(other.precision()), width(other.width()), fill(other.fill());
        return *this;
    }

#define __STREAMED(T)                              \
    RUST("@puts $pthis.put($0)") ios &operator<<(T); \
    RUST("$pthis.extract($out0)") ios &operator>>(T &);
    __STREAMED(bool)
    __STREAMED(short)
    __STREAMED(unsigned short)
    __STREAMED(int)
    __STREAMED(unsigned)
    __STREAMED(long)
    __STREAMED(unsigned long)
    __STREAMED(long long)
    __STREAMED(unsigned long long)
    __STREAMED(float)
    __STREAMED(double)
    __STREAMED(long double)
    __STREAMED(char)
    __STREAMED(signed char)
    __STREAMED(unsigned char)
#undef __STREAMED
    RUST("@puts $pthis.put($s0)") ios &operator<<(const char *);
    RUST("$pthis.put($0.cast::<i8>())") ios &operator<<(const unsigned char *);
    RUST("@puts $pthis.put($s0)") ios &operator<<(const signed char *);
    RUST("@puts $pthis.put($0)") ios &operator<<(const string &);
    RUST("$pthis.put_address($0)") ios &operator<<(const void *);
    RUST("$pthis.put_rest_of($0)") ios &operator<<(streambuf *);
    RUST("$pthis.put($0)") ios &operator<<(__manipulator);
    RUST("$pthis.put($0)") ios &operator>>(__manipulator);
    RUST("$pthis.extract_word($p0)") ios &operator>>(string &);
    RUST("$pthis.extract_chars($0)") ios &operator>>(char *);
    ios &operator<<(ios &(*manipulator)(ios &)) { return manipulator(*this); }
    ios &operator>>(ios &(*manipulator)(ios &)) { return manipulator(*this); }

    RUST("$pthis.write_char($0)") ios &put(char);
    RUST("$pthis.write_bytes($0, $1)") ios &write(const char *, long);
    RUST("$pthis.put(ios::FLUSH)") ios &flush();
    RUST("$pthis.read_bytes($0, $1)") ios &read(char *, long);
    RUST("$this.next_char()") int get();
    RUST("$pthis.read_char($out0)") ios &get(char &);
    RUST("$this.peek()") int peek();
    RUST("$pthis.unread(None)") ios &unget();
    RUST("$pthis.unread(Some($0))") ios &putback(char);
    RUST("$pthis.ignore($0, $1)") ios &ignore(long = 1, int = -1);
    RUST("$pthis.read_line_chars($0, $1, $2)") ios &getline(char *, long, char = '\n');
    RUST("$this.gcount()") long gcount() const;
    RUST("$this.tellg()") long tellg();
    RUST("$this.tellp()") long tellp();
    RUST("$pthis.seekg($0, $1)") ios &seekg(long, int = 0);
    RUST("$pthis.seekp($0, $1)") ios &seekp(long, int = 0);
    RUST("IoStream::buffer($pthis)") streambuf *rdbuf() const;
    RUST("IoStream::set_buffer($pthis, $0)") streambuf *rdbuf(streambuf *);
};

typedef ios ios_base, istream, ostream, iostream;
template <class Char, class = void> using basic_ostream = ios;
template <class Char, class = void> using basic_istream = ios;
template <class Char, class = void> using basic_ios = ios;

RUST("$p0.read_line($p1, $2)") ios &getline(ios &, string &, char = '\n');
RUST("$p0.read_line($p1, $2)") ios &getline(ios &&, string &, char = '\n');
inline void __throw_failure(const char *message) { throw ios::failure(message); }

#define __MANIPULATOR(name, rust) extern RUST("ios::" #rust) const __manipulator name;
/* These are function templates, which decides the overload that a program's own `<<` takes.
   For a stream's `<<`, the translator takes the object of the same name with underscores. */
#define __OUTPUT_FUNCTION(name, rust) \
    __MANIPULATOR(__##name, rust) template <class = char, class = void> ios &name(ios &stream) { return stream << __##name; }
__OUTPUT_FUNCTION(endl, ENDL)
__OUTPUT_FUNCTION(ends, ENDS)
__OUTPUT_FUNCTION(flush, FLUSH)
#undef __OUTPUT_FUNCTION
__MANIPULATOR(ws, WS)
__MANIPULATOR(dec, DEC)
__MANIPULATOR(hex, HEX)
__MANIPULATOR(oct, OCT)
__MANIPULATOR(left, LEFT)
__MANIPULATOR(right, RIGHT)
__MANIPULATOR(internal, INTERNAL)
__MANIPULATOR(fixed, FIXED)
__MANIPULATOR(scientific, SCIENTIFIC)
__MANIPULATOR(hexfloat, HEXFLOAT)
__MANIPULATOR(defaultfloat, DEFAULTFLOAT)
__MANIPULATOR(boolalpha, BOOLALPHA)
__MANIPULATOR(noboolalpha, NOBOOLALPHA)
__MANIPULATOR(showbase, SHOWBASE)
__MANIPULATOR(noshowbase, NOSHOWBASE)
__MANIPULATOR(showpoint, SHOWPOINT)
__MANIPULATOR(noshowpoint, NOSHOWPOINT)
__MANIPULATOR(showpos, SHOWPOS)
__MANIPULATOR(noshowpos, NOSHOWPOS)
__MANIPULATOR(skipws, SKIPWS)
__MANIPULATOR(noskipws, NOSKIPWS)
__MANIPULATOR(uppercase, UPPERCASE)
__MANIPULATOR(nouppercase, NOUPPERCASE)
__MANIPULATOR(unitbuf, UNITBUF)
#undef __MANIPULATOR
}

inline const int __cuport_stream_errors = std::__set_thrower("ios_base::failure", std::__throw_failure);
