#pragma once

#include "render/fd-frame-facts.h"

#include <gtk/gtk.h>

#define FD_TYPE_FACTS_CARD (fd_facts_card_get_type ())
G_DECLARE_FINAL_TYPE (FdFactsCard, fd_facts_card, FD, FACTS_CARD, GtkBox)

/* A change that may be noise gets no color. */
void fd_facts_card_show (FdFactsCard *self, const FdFrameFacts *facts, gboolean is_noise);
