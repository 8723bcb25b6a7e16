// Dates and times.

#ifndef __GLASSC_TIME_H
#define __GLASSC_TIME_H

#define __need_size_t
#define __need_NULL
#include <stddef.h>

#ifndef __GLASSC_PICOLIBC
// How many units of `clock` make a second.
#define CLOCKS_PER_SEC ((clock_t)1000000)
#else
// How many units of `clock` make a second.
#define CLOCKS_PER_SEC 1000000
#endif
// The clock of `timespec_get` that tells the time of day.
#define TIME_UTC 1

#ifndef __GLASSC_PICOLIBC
// An amount of processor time.
typedef long clock_t;
#else
// An amount of processor time.
typedef unsigned long clock_t;
#endif

// Seconds since the start of 1970, UTC.
typedef __INT64_TYPE__ time_t;

// A time in seconds and nanoseconds.
struct timespec {
    time_t tv_sec;
    long tv_nsec;
};

// A date and a time of day.
struct tm {
    // From 0 to 60.
    int tm_sec;
    // From 0 to 59.
    int tm_min;
    // From 0 to 23.
    int tm_hour;
    // The day of the month, from 1.
    int tm_mday;
    // The month, from 0 for January.
    int tm_mon;
    // Years since 1900.
    int tm_year;
    // The day of the week, from 0 for Sunday.
    int tm_wday;
    // The day of the year, from 0.
    int tm_yday;
    // Positive in summer time, and negative if that is not known.
    int tm_isdst;
#ifndef __GLASSC_PICOLIBC
    // Seconds east of UTC.
    long tm_gmtoff;
    // The short name of the time zone.
    const char *tm_zone;
#endif
};

// The processor time that the program has used, or -1.
clock_t clock(void);

// The current time, or -1. It is stored too unless `result` is null.
time_t time(time_t *__result);

// Stores the current time with nanoseconds. Returns `base` on success.
int timespec_get(struct timespec *__result, int __base);

// The seconds from `start` to `end`.
double difftime(time_t __end, time_t __start);

// The time of a local date, whose members it brings into range.
time_t mktime(struct tm *__date);

// The date in UTC. The next call overwrites it.
struct tm *gmtime(const time_t *__moment);

// The local date. The next call overwrites it.
struct tm *localtime(const time_t *__moment);

// A date as a line of text.
char *asctime(const struct tm *__date);

// The local date of a time as a line of text.
char *ctime(const time_t *__moment);

// Writes a date by a format such as "%Y-%m-%d". Returns its length, or 0 if it does not fit.
size_t strftime(char *__buffer, size_t __size, const char *__format, const struct tm *__date);

#endif
