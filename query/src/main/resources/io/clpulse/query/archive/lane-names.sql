select distinct suite, device from runs order by all
