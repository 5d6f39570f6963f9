# Every key of version 1. This file must keep giving the same answers, so it never changes.
tables:
  sales:
    about: One row for each sale
    files: sales_*.csv
    encoding: windows-1252
    time: day
    joins: {store: stores.store}
    columns:
      day: {dates: day-first}
      amount: {decimal: ",", about: Net of tax, in euros}
      zip: {type: string}
      email: {hide: true}
  goals:
    time: quarter
    joins: {store: stores.store}
  stores:
    time: none

kpis:
  paid:
    about: Paid sales
    from: sales
    value: sum(amount)
    where: status = 'paid'
    label: euros
    by: [store]
    target: {column: goals.goal, per: quarter}
  sales_count: {from: sales, value: count(*), by: stores.town, also: [paid_share]}
  paid_share: {from: sales, value: paid / sum(amount), format: percent}
  large:
    params: {least: {type: number, default: 200}, since: {type: date, default: 2026-01-01}}
    sql: SELECT store, amount FROM sales WHERE amount >= :least AND day >= :since ORDER BY 2
