// The shop that the manual's samples are set in. Samples are compiled and never linked, so nothing is
// defined.
#pragma once

#include <ballast/ballast.hpp>
#include <chrono>
#include <stop_token>
#include <string_view>
#include <vector>

struct Item {};
struct Order {};
struct Quote {};
struct Receipt {};

extern const Item item;
extern const std::vector<Item> items;
extern const Order order;
extern const Quote cached_quote;
extern const std::stop_token client_gone;
extern const ballast::Pipeline payments;

int fetch_stock(const Item& item);
Quote fetch_quote(const Order& order, std::chrono::milliseconds timeout);
Receipt charge(const Order& order, std::chrono::milliseconds timeout);
bool send(const Order& order);
void abort_transfer();
void reconcile(const Order& order);
void use(const Quote& quote);
void report(std::string_view line);
void on_event(const ballast::Event& event);
