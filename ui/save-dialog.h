#pragma once

#include "ui/file-chooser.h"
