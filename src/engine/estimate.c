#include "engine/estimate.h"

#include <math.h>

#define Z_95 1.96

/* Wilson's interval, which holds for small samples and for scores near 1. */
static Estimate interval(double score, double count)
{
    double spread = Z_95 * Z_95 / count;
    double middle = (score + spread / 2) / (1 + spread);
    double half = sqrt(spread * score * (1 - score) + spread * spread / 4) / (1 + spread);
    return (Estimate){0, score, MAX(middle - half, 0), MIN(middle + half, 1)};
}

/* Parts are tested at different speeds, so each counts by its size and not by its sample's. */
Estimate estimate_score(const Project *project)
{
    Estimate whole = {0};
    double weights = 0;
    guint tested = 0;
    FOR_EACH (const Project, part, project->parts) {
        Tally tally = tally_mutants(part->mutants);
        guint scored = tally_detected(&tally) + tally_undetected(&tally);
        whole.population += part->population;
        tested += MIN(part->population, tally.total);
        if (!scored)
            continue;
        Estimate own = interval(tally_score(&tally), scored);
        double weight = (double)part->population * scored / tally.total;
        whole.score += weight * own.score;
        whole.low += weight * own.low;
        whole.high += weight * own.high;
        weights += weight;
    }
    if (tested >= whole.population || weights <= 0)
        return (Estimate){0};
    return (Estimate){whole.population, whole.score / weights, whole.low / weights,
                      whole.high / weights};
}
