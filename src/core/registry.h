/* The operators that a graph can name. */
#pragma once

#include "core/operator.h"

typedef struct TbRegistry TbRegistry;

TbRegistry *tb_registry_new (void);
void tb_registry_free (TbRegistry *registry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbRegistry, tb_registry_free)

void tb_registry_add (TbRegistry *registry, const TbOperator *op);
guint tb_registry_count (const TbRegistry *registry);
const TbOperator *tb_registry_get (const TbRegistry *registry, guint index);

/* The error suggests the nearest id. */
const TbOperator *tb_registry_find (const TbRegistry *registry, const char *id, GError **error);
