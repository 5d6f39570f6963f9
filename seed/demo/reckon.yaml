# reckon.yaml lies beside the data. It is optional, and so is each part of it.

# What the model should know before it asks anything.
about: Made-up data of a small business with four sales regions, and of a home-visit programme. Amounts are in dollars.

# For a fiscal year, or weeks that do not start on Monday.
# calendar: {year_starts: July, year_named_by: end, week_starts: sunday}

# What the files hold. A dataset is named after its file: orders.csv is orders.
tables:
  orders:
    about: One row for each order, from July to September 2026
    joins: {region: regions.region}      # each order has one row in regions
    columns:
      revenue: {about: Units times the product's price in dollars}
      # price: {value: revenue / units}  # a computed column
    # where: units > 0                   # the rows to keep
  regions:
    about: One row for each sales region
    columns:
      quarterly_target: {about: Revenue target for one quarter in dollars}
  visits:
    about: One row for each home visit that a health worker planned
    joins: {worker_id: workers.worker_id}
    columns:
      duration_min: {about: Length in minutes; empty unless the visit was completed}
  workers:
    about: One row for each health worker
  # best_days: {sql: "SELECT date, sum(revenue) AS revenue FROM orders GROUP BY 1 HAVING sum(revenue) > 5000"}

# Numbers that everyone should compute the same way. Try: reckon kpi target_attainment FOLDER
kpis:
  revenue_by_region:
    about: Order revenue in each region
    from: orders
    value: sum(revenue)                  # value and where are SQL expressions
    label: revenue                       # the result's column; by default, the KPI's name
    by: [region]

  target_attainment:
    about: Order revenue in each region against its target
    from: orders
    value: sum(revenue)
    label: revenue
    by: [region]
    target: {column: regions.quarterly_target, per: quarter}   # month, quarter or year

  completed_visits:
    about: Number of visits that were completed
    from: visits
    value: count(*)
    where: status = 'completed'

  completion_rate:
    about: Share of all visits that were completed
    from: visits
    value: completed_visits / count(*)   # another KPI of the same table keeps its own filter
    format: percent

  avg_duration_min:
    about: Average length of a completed visit, in minutes
    from: visits
    value: avg(duration_min)
    where: status = 'completed'

  visits_by_district:
    about: Visits and their completion rate in each district
    from: visits
    value: count(*)
    label: visits
    by: [workers.district]               # a column of a joined table
    also: [completion_rate]              # more KPIs, as more columns

  # A ratio's change splits into mix and rate. Try: reckon explain price_per_unit FOLDER --period latest_month
  price_per_unit:
    about: Average price of a unit sold
    from: orders
    value: sum(revenue) / sum(units)
    unit: $                              # unit, decimals and better shape what people see
    decimals: 2

  missed_visit_rate:
    about: Share of all visits that were not completed
    value: 1 - completion_rate           # with no from, a KPI is made of others, of any datasets
    format: percent
    decimals: 1
    better: lower

  # Try: reckon kpi visits_per_day FOLDER --grain month --window "2 months"
  visits_per_day:
    about: Visits on an average day that has any
    from: visits
    value: count(*)
    over_time: average                   # or last, for a balance or a stock
    decimals: 1

  # Anything else can be one SELECT, with typed parameters.
  large_orders:
    about: Orders whose revenue is at least the minimum
    params: {minimum: {type: number, default: 5000}}           # number, string or date
    sql: SELECT order_id, revenue FROM orders WHERE revenue >= :minimum ORDER BY order_id
