#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_FRAME_DETAILS (fd_frame_details_get_type ())
G_DECLARE_FINAL_TYPE (FdFrameDetails, fd_frame_details, FD, FRAME_DETAILS, FdPanel)
