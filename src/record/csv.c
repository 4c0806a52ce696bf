/* The CSV log: one row of measurements a frame. */
#include <string.h>

#include "record/atomic_file.h"
#include "record/decimal.h"
#include "record/writer.h"

static const char heading[] = "frame,time,kinetic,potential,volume,mean_strain,max_strain,contacts,awake\n";

static gel_status write_row(void *state, const destination *to, const record_frame *frame, gel_error *error)
{
    atomic_file *out = state;
    const gel_measures *measures = frame->measures;
    const double columns[] = {(double)frame->number / GEL_FRAME_RATE,
                              measures->kinetic,
                              measures->potential,
                              measures->volume,
                              measures->mean_strain,
                              measures->max_strain,
                              measures->contacts,
                              measures->awake};
    enum {
        COLUMN_COUNT = sizeof columns / sizeof *columns
    };
    char row[sizeof heading + (size_t)(COLUMN_COUNT + 1) * (DECIMAL_SIZE + 1)], *end = row;
    if (!out->file) {
        gel_status status = atomic_file_open(out, to->plan.path, error);
        if (status != GEL_OK)
            return status;
        end = stpcpy(end, heading);
    }
    end = decimal_integer(end, frame->number);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        *end++ = ',';
        end = decimal_significant(end, columns[i], 10);
    }
    *end++ = '\n';
    return atomic_file_append(out, row, (size_t)(end - row), error);
}

static gel_status finish_csv(void *state, const destination *to, gel_error *error)
{
    (void)to;
    return atomic_file_end_appending(state, error);
}

const writer csv_writer = {sizeof(atomic_file), write_row, finish_csv};
