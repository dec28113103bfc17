// needs: asio
#pragma once

#include "async_shop.hpp"
