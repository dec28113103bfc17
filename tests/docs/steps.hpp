#pragma once

#include "shop.hpp"

extern ballast::Waker& waker;
void wait_until(ballast::TimePoint time);
ballast::Verdict do_work(ballast::Context& context);
