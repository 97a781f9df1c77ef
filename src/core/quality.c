#include "core/quality.h"

#include <math.h>

const char *const tb_propagation_names[] = { "calibrated", "paper", "off", NULL };

double
tb_normal_quantile_outside (double tail)
{
  double z = sqrt (-2 * log (tail));

  /* Newton's method on the logarithm, which is concave, converges from this upper estimate. */
  for (int i = 0; i < 50; i++) {
    const double outside = erfc (z / G_SQRT2);
    const double step = log (outside / tail) * outside / (sqrt (2 / G_PI) * exp (-z * z / 2));
    z += step;
    if (fabs (step) < 1e-15)
      break;
  }
  return z;
}

/* P(|T| < √freedom · tan(angle)), which for whole degrees of freedom is a finite series. */
static double
student_probability (double angle, int freedom)
{
  const double cosine = cos (angle);
  const gboolean is_odd = freedom % 2 == 1;
  double term = is_odd ? cosine : 1;
  double sum = 0;

  for (int power = is_odd; power <= freedom - 2; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  return is_odd ? (angle + sin (angle) * sum) * 2 / G_PI : sin (angle) * sum;
}

static double
solve_student (double probability, int freedom)
{
  double low = 0, high = G_PI_2;

  for (int i = 0; i < 56; i++) {
    const double middle = (low + high) / 2;
    *(student_probability (middle, freedom) < probability ? &low : &high) = middle;
  }
  return sqrt (freedom) * tan (high);
}

void
tb_quality_init (TbQuality *quality, TbPropagation propagation, double probability)
{
  quality->propagation = propagation;
  quality->probability = probability;
  quality->z = tb_normal_quantile_outside (1 - probability);
  quality->student[0] = NAN;
  for (int freedom = 1; freedom <= TB_TABULATED_FREEDOM; freedom++)
    quality->student[freedom] = solve_student (probability, freedom);
}

double
tb_quality_student (const TbQuality *quality, gint64 freedom)
{
  const double z = quality->z, z2 = z * z, nu = (double) freedom;

  if (freedom <= TB_TABULATED_FREEDOM)
    return quality->student[MAX (freedom, 0)];

  /* Fisher's expansion in 1/ν, good to eight digits from here on. */
  return z * (1 + (z2 + 1) / (4 * nu) + ((5 * z2 + 16) * z2 + 3) / (96 * nu * nu) +
              (((3 * z2 + 19) * z2 + 17) * z2 - 15) / (384 * nu * nu * nu));
}

/* The regularised lower incomplete gamma function, by its series. */
static double
gamma_probability (double shape, double x)
{
  double term = 1 / shape, sum = term;
  int sign;

  for (int k = 1; term > 1e-17 * sum; k++) {
    term *= x / (shape + k);
    sum += term;
  }
  return sum * exp (shape * log (x) - x - lgamma_r (shape, &sign));
}

double
tb_chi_square_quantile_above (double tail, double freedom)
{
  const double spread = 2 / (9 * freedom);
  /* Wilson and Hilferty's approximation, which is good to five digits from 1000 on. */
  double x =
      freedom / 2 * pow (1 - spread + tb_normal_quantile_outside (2 * tail) * sqrt (spread), 3);
  int sign;

  for (int i = 0; freedom < 1000 && i < 20; i++) {
    const double density = exp ((freedom / 2 - 1) * log (x) - x - lgamma_r (freedom / 2, &sign));
    const double step = (1 - tail - gamma_probability (freedom / 2, x)) / density;
    x += step;
    if (fabs (step) < 1e-9 * x)
      break;
  }
  return 2 * x;
}
