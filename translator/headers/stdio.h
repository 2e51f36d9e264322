#pragma once
#include <stdarg.h>
#include <sys/types.h>

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

__BEGIN_DECLS
struct RUST("CFile") _IO_FILE { int __descriptor; };
RUST("CFile") typedef struct _IO_FILE FILE;

extern RUST("stdin()") FILE *stdin;
extern RUST("stdout()") FILE *stdout;
extern RUST("stderr()") FILE *stderr;

RUST("@stateful printf!($s0, $rest)") __host__ __device__ int printf(const char *, ...);
RUST("fprintf!($0, $s1, $rest)") int fprintf(FILE *, const char *, ...);
RUST("sprintf!($0, $s1, $rest)") int sprintf(char *, const char *, ...);
RUST("snprintf!($0, $1, $s2, $rest)") int snprintf(char *, size_t, const char *, ...);
RUST("asprintf!($out0, $s1, $rest)") int asprintf(char **, const char *, ...);
RUST("scanf!($s0, $outs)") int scanf(const char *, ...);
RUST("fscanf!($0, $s1, $outs)") int fscanf(FILE *, const char *, ...);
RUST("sscanf!($s0, $s1, $outs)") int sscanf(const char *, const char *, ...);
RUST("vfprintf(stdout(), $s0, $1)") int vprintf(const char *, va_list);
RUST("vfprintf($0, $s1, $2)") int vfprintf(FILE *, const char *, va_list);
RUST("vasprintf($out0, $s1, $2)") int vasprintf(char **, const char *, va_list);
RUST("vsnprintf($0, u64::MAX, $s1, $2)") int vsprintf(char *, const char *, va_list);
RUST("vsnprintf($0, $1, $s2, $3)") int vsnprintf(char *, size_t, const char *, va_list);

RUST("fopen($s0, $s1)") FILE *fopen(const char *, const char *);
RUST("fclose($0)") int fclose(FILE *);
RUST("fdopen($0, $s1)") FILE *fdopen(int, const char *);
RUST("tmpfile()") FILE *tmpfile(void);
RUST("fflush($0)") int fflush(FILE *);
RUST("fread($to0, $1, $2, $3)") size_t fread(void *, size_t, size_t, FILE *);
RUST("fwrite($from0, $1, $2, $3)") size_t fwrite(const void *, size_t, size_t, FILE *);
RUST("fseek($0, $1, $2)") int fseek(FILE *, long, int);
RUST("ftell($0)") long ftell(FILE *);
RUST("rewind($0)") void rewind(FILE *);
RUST("feof($0)") int feof(FILE *);
RUST("ferror($0)") int ferror(FILE *);
RUST("clearerr($0)") void clearerr(FILE *);
RUST("fileno($0)") int fileno(FILE *);
RUST("setvbuf($0, $1, $2, $3)") int setvbuf(FILE *, char *, int, size_t);
RUST("setbuf($0, $1)") void setbuf(FILE *, char *);
#define fseeko fseek
#define ftello ftell
#define fopen64 fopen
#define fseeko64 fseek
#define ftello64 ftell
typedef long fpos_t;
static inline int fgetpos(FILE *file, fpos_t *position) { return (*position = ftell(file)) < 0 ? -1 : 0; }
static inline int fsetpos(FILE *file, const fpos_t *position) { return fseek(file, *position, SEEK_SET); }

RUST("fgetc($0)") int fgetc(FILE *);
RUST("fgetc($0)") int getc(FILE *);
RUST("getchar()") int getchar(void);
RUST("ungetc($0, $1)") int ungetc(int, FILE *);
RUST("fgets($0, $1, $2)") char *fgets(char *, int, FILE *);
RUST("getline($0, $1, $2)") ssize_t getline(char **, size_t *, FILE *);
RUST("fputc($0, $1)") int fputc(int, FILE *);
RUST("fputc($0, $1)") int putc(int, FILE *);
RUST("putchar($0)") int putchar(int);
RUST("fputs($s0, $1)") int fputs(const char *, FILE *);
RUST("puts($s0)") int puts(const char *);
RUST("perror($s0)") void perror(const char *);
RUST("remove_file($s0)") int remove(const char *);
RUST("rename_file($s0, $s1)") int rename(const char *, const char *);

RUST("freopen($s0, $s1, $2)") FILE *freopen(const char *, const char *, FILE *);
static inline void setlinebuf(FILE *file) { setvbuf(file, NULL, _IOLBF, 0); }

/* Not supported; declared so that a program that never reaches them still ports. */
FILE *popen(const char *, const char *);
int pclose(FILE *);
__END_DECLS
