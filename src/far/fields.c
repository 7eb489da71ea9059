#include "far/fields.h"

#include <ctype.h>
#include <stdckdint.h>

uint64_t yd_read_digits(yd_reader *line) {
    yd_string digits = yd_read_until(line, ' ');
    uint64_t value = 0;
    line->failed |= digits.length == 0;
    for (size_t i = 0; i < digits.length && !line->failed; i++) {
        unsigned char digit = (unsigned char)digits.text[i];
        line->failed =
            !isdigit(digit) || ckd_mul(&value, value, 10) || ckd_add(&value, value, digit - '0');
    }
    return value;
}

int yd_read_integer(yd_reader *line, int least, int most) {
    bool negative = yd_reader_has_more(line) && line->next[0] == '-';
    yd_read_bytes(line, negative);
    uint64_t digits = yd_read_digits(line);
    int value = 0;
    line->failed |= ckd_mul(&value, digits, negative ? -1 : 1) || value < least || value > most;
    return line->failed ? least : value;
}
