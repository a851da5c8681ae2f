% A sales report: write a CSV file, read it back, clean it, and summarise it
clear, clc
rng(99);
folder = tempname(); mkdir(folder);
csv = fullfile(folder, 'sales.csv');
cities = {'Oslo', 'Lima', 'New York', 'Xi''an'};
prices = containers.Map({'tea', 'coffee', 'cocoa'}, [2.5 3.75 3.2]);
products = keys(prices)

fid = fopen(csv, 'wt');
if fid == -1, error('Cannot open %s', csv); end
fprintf(fid, 'date,city,product,units\n');
for day = datenum(2023, 1, 20) + (0:2:70)
    units = num2str(randi([5 60]));
    if rand < 0.12, units = 'NaN'; end
    fprintf(fid, '%s,%s,%s,%s\n', datestr(day, 'yyyy-mm-dd'), cities{randi(4)}, products{randi(3)}, units);
end
fclose(fid);

%% Read it line by line, and again with textscan
fid = fopen(csv);
header = strsplit(fgetl(fid), ',');
sales = struct([]);
while ~feof(fid)
    line = fgetl(fid);
    if ~ischar(line), break; end
    sales = [sales; cell2struct(regexp(strtrim(line), ',', 'split'), header, 2)];
end
frewind(fid);
C = textscan(fid, '%s %s %s %f', 'Delimiter', ',', 'HeaderLines', 1);
fclose(fid);
sales
sales(3)
units = str2double({sales.units})';
fprintf('Both readers agree: %d\n', isequaln(units, C{4}) && isequal({sales.city}', C{2}));

%% Clean
missing = isnan(units);
fprintf('%d of %d rows lack a count: %s\n', sum(missing), numel(units), strjoin(C{1}(missing)', ', '));
days = datenum(C{1}, 'yyyy-mm-dd');
units(missing) = round(interp1(days(~missing), units(~missing), days(missing), 'nearest', 'extrap'));
revenue = units .* cell2mat(values(prices, C{3}));
boxed = num2cell(revenue);
[sales.revenue] = boxed{:};
quartiles = quantile(revenue, [.25 .5 .75])
summary = struct('total', sum(revenue), 'mean', mean(revenue), 'spread', [std(revenue) iqr(revenue)], 'range', [min(revenue) max(revenue)])

%% Group
[places, ~, place] = unique(C{2});
[~, product] = ismember(C{3}, products);
pivot = accumarray([place(:) product(:)], revenue)
fprintf('%-10s', ''); fprintf('%10s', products{:}); fprintf('%10s\n', 'share');
for k = 1:size(pivot, 1)
    fprintf('%-10s%s%9.1f%%\n', places{k}, sprintf('%10.2f', pivot(k, :)), 100*sum(pivot(k, :))/summary.total);
end
[~, month] = datevec(days);
monthly = accumarray(month, revenue, [], @mean)';
for k = unique(month)'
    disp([datestr(datenum(2023, k, 1), 'mmm yyyy') ': ' num2str(monthly(k), '%8.2f')])
end
[~, names] = weekday(days(1:3), 'long')
[~, order] = sort([sales.revenue], 'descend');
top = struct2cell(rmfield(sales(order(1:2)), {'units', 'date'}))'
format bank
totals = sum(pivot)
format
trend = polyfit(days - days(1), cumsum(revenue), 1)

%% Write the report
report = fullfile(folder, 'report.txt');
fid = fopen(report, 'w');
heading = regexprep('quarterly_sales_report', '_', ' ');
fprintf(fid, '%s\n%s\n', [upper(heading(1)) heading(2:end)], repmat('=', size(heading)));
fprintf(fid, 'Total: %s\n', regexprep(sprintf('%.2f', summary.total), '(\d)(?=(\d{3})+\.)', '$1,'));
fprintf(fid, '%s\n', jsonencode(struct('cities', {places}, 'units', accumarray(place(:), units))));
fclose(fid);
disp(fileread(report))
listing = dir(fullfile(folder, '*.*'));
disp({listing(~[listing.isdir]).name})
delete(csv, report); rmdir(folder);

figure
subplot(2, 2, 1), bar(pivot, 'stacked'), set(gca, 'XTickLabel', places), legend(products)
subplot(2, 2, 2), pie(sum(pivot), products)
subplot(2, 1, 2), plot(days - days(1), revenue, '.-', days - days(1), movmean(revenue, 5), 'r'), ylabel('Revenue')
