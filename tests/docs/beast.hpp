// needs: beast
#pragma once

#include <string>

#include "async_shop.hpp"

extern const std::string url;
extern const std::string json;

void show(const std::string& body);
