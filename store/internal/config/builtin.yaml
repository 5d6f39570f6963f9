tables:
  orders:
    time: date
    joins: {region: regions.region}
  visits:
    time: visit_date
    joins: {worker_id: workers.worker_id}

kpis:
  revenue_by_region:
    about: Order revenue in each region
    from: orders
    value: sum(revenue)
    label: revenue
    by: [region]
  target_attainment:
    about: Order revenue in each region against its target
    from: orders
    value: sum(revenue)
    label: revenue
    by: [region]
    target: {column: regions.quarterly_target, per: quarter}
  completion_rate:
    about: Share of all visits that were completed
    from: visits
    value: sum(status = 'completed') / count(*)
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
    by: [workers.district]
    also: [completion_rate]
