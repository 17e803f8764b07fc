deviations: []
