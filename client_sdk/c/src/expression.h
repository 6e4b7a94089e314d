/* The expression channel's record, which docs/expression.md specifies. */
#pragma once

#include <egocast/tracking.h>
#include <glib.h>

/* Encode one record, with the member id 0. */
GBytes *egocast_encode_expression(const EgocastExpression *expression);

/* Return whether a part has appeared or disappeared, or a value differs by more than its field's step. */
bool egocast_has_expression_changed(const EgocastExpression *previous, const EgocastExpression *current);
