#pragma once

#include "core/export/crop.h"
