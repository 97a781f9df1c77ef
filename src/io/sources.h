/* The sources, one file each. */
#pragma once

#include "core/operator.h"

extern const TbOperator tb_file_operator;
extern const TbOperator tb_http_operator;
extern const TbOperator tb_simulate_operator;
