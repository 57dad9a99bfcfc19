#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_PROGRESS_CARD (fd_progress_card_get_type ())
G_DECLARE_FINAL_TYPE (FdProgressCard, fd_progress_card, FD, PROGRESS_CARD, FdPanel)
